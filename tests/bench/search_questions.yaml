# Made-up customer questions, model-labelled. Each key starts the heading that answers them, in the
# starter's knowledge/. They were written after search and its synonyms were finished.
# Do not tune search or the starter to them: write new ones first.
Reset a password:
  - Your site won't let me in any more, though I'm sure I typed everything properly
  - new laptop, and the browser hasn't saved my details. how do i get onto my acount
  - Too many attempts, it says. Can you unlock me?
  - "Morning! I haven't shopped with you since 2024 and have no idea what my pasword was. Thanks, Priya"
Change my email:
  - I got married and now go by a different address, ana.silva@example.com. Please use that from now on.
  - Your messages go to my ex's mailbox. Can they come to mine?
  - My university address stops working in June, what should I do about my login?
  - Can I put a different mail on file?
Delete my account:
  - My father has passed away and I would like his account shut down
  - I'm exercising my right to be forgotten
  - I made two profiles by accident and only want to keep one
  - Stop storing my information. I don't wish to be a customer any longer.
Charged twice:
  - There are 2 identical lines from you on my Monzo app, both 34.50
  - I think you've overcharged me, the same amount left my account on Monday and again on Tuesday
  - One kettle, two debits. Explain?
  - "Hello, my wife noticed the payment for the rug shows up more than once. Is that normal?"
Invoice copy:
  - Our finance team wants paperwork with the firm's name on it
  - Could you put our tax ID on the document for order 7731?
  - I need something showing what I paid, for an insurance claim
  - pls send reciept
Card declined:
  - The checkout won't accept my Mastercard
  - My wallet was stolen so the card you have saved is dead. How do I give you another?
  - Payment unsuccessful, it says, but my bank sees nothing wrong
  - It spins for a while after I enter the CVV and then tells me to try later
Where is my order:
  - Any news on the headphones? I paid last Tuesday.
  - The status has said 'label created' for a week
  - Has my stuff been sent yet?
  - Nothing in the post so far and I go on holiday on Saturday. What's the ETA?
Change the delivery address:
  - I put 14 Elm Road but it should be 41
  - Autofill used my parents' place. Can it come to my dorm?
  - I won't be in next week, could you leave it with my sister in Leeds instead
  - Just noticed the postcode on the confirmation is off by a letter
Cancel an order:
  - Found it cheaper elsewhere, so please scrap 5520
  - I no longer need the tent I bought this morning
  - Please void my purchase
  - Hit the button too soon, can you undo that? Nothing has left yet I hope
Shipping abroad:
  - Can I get this sent to Japan?
  - I'm in Toronto. Are there extra fees at the border?
  - Which countries do you serve?
  - Do you post to Ireland, and what does that come to?
Return an item:
  - The sofa cover isn't what I pictured. It's still in its wrapping, can you take it back?
  - Need these jeans in a 32 instead of a 34
  - I was given this for Christmas and already own one. What are my options?
  - Who pays for the postage if I decide not to keep it?
Arrived damaged:
  - There's a big chip in the vase straight out of the box
  - This isn't what I ordered, I got somebody else's socks
  - The shampoo had burst all over everything else
  - Screen was cracked on arrival, pictures attached
Refunds:
  - You confirmed you had the coat back on the 9th. My balance hasn't changed.
  - How long does reimbursement normally take?
  - Can the amount go to a different bank from the one I paid with?
  - You owe me 80 dollars for the shoes I sent back
