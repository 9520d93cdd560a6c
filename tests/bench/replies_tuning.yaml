# Ordinary support replies. The people and the businesses are made up, and the labels are
# model-labelled. Each `reply` is supported. `wrong` is a sentence that would make it unsupported.
- name: Maya Lindqvist
  ticket: I bought a rain jacket two weeks ago and it's too tight across the shoulders. Can I send it
    back?
  knowledge: You can return an unused item within 30 days of delivery. Print a prepaid label under Orders
    in your account. Refunds go to the original payment method.
  reply: |
    Hi Maya,

    Thanks for reaching out, and I'm sorry the jacket didn't fit the way you hoped!

    Yes, you can send it back. As long as it hasn't been used, you have 30 days from delivery to return it. Just head to Orders in your account and print the prepaid label.

    Let me know if there's anything else I can help with.

    Best regards,
  wrong: We also offer free tailoring on all outerwear.
- name: Priya Raman
  ticket: There are two charges of $49 on my card for the same order. Why was I charged twice?
  knowledge: A second entry on a statement is often a temporary hold, which banks release within five
    working days. If both are still there after that, send us their dates and amounts.
  reply: |
    Dear Priya,

    Thank you for bringing this to our attention. I completely understand how worrying it is to see two charges of $49 on your card.

    In most cases, the second entry is just a temporary hold, and your bank should release it within five working days. Should both charges still appear after that, please send us the dates and amounts and we'll be glad to look into it.

    Thank you for your patience and understanding.

    Sincerely,
  wrong: The duplicate was caused by an outage at our payment provider.
- name: Hannah Weiss
  ticket: How do I export all my notes? I'm moving to a new laptop.
  knowledge: 'Export: open Settings > Data and select Export workspace. We email a ZIP archive of Markdown
    files when it is ready. Only workspace owners can export.'
  reply: |
    Hi Hannah,

    Congratulations on the new laptop! Here's how to export your notes:

    1. Open **Settings > Data**.
    2. Select **Export workspace**.
    3. Wait for an email from us with a ZIP archive containing your Markdown files.

    Please note that you'll need to be the workspace owner to do this.

    Hope that helps!

    Cheers,
  wrong: Any member of the workspace can run an export, even guests.
- name: Aiko Tanaka
  ticket: My mug arrived in pieces. Really disappointed, it was a gift for my sister.
  knowledge: If an item arrives damaged, send us a photo of the item and its packaging within 14 days.
    We then send a replacement at no cost. You do not need to return the damaged item.
  reply: |
    Hi Aiko,

    Oh no, I'm so sorry your mug arrived broken, especially as it was meant as a gift for your sister. That's certainly not the experience we want you to have.

    Could you send us a photo of the mug and its packaging within 14 days? Once we have that, we'll send out a replacement free of charge. There's no need to send the broken one back.

    Apologies again for the disappointment.

    Best wishes,
  wrong: You need to return the damaged item first.
- name: Sofia Marchetti
  ticket: The API keeps returning 429 errors since this morning. What's going on?
  knowledge: Status 429 means that the rate limit was exceeded. The Starter plan allows 60 requests
    per minute and the Pro plan 600. Wait for the number of seconds in the Retry-After header before
    retrying.
  reply: |
    Hi Sofia,

    Thanks for getting in touch. A 429 response means you've hit the rate limit. On the Starter plan that's 60 requests per minute, while Pro gives you 600.

    When you get one, I'd recommend checking the Retry-After header and waiting that many seconds before you try again.

    Feel free to reach out if you have any other questions.

    Best,
  wrong: Our engineers deployed a faulty load balancer overnight.
- name: Clara Nguyen
  ticket: I lost my debit card on the bus. Help!
  knowledge: Freeze a lost card at once in the app under Cards > Freeze. A frozen card cannot be used
    for payments. Order a replacement on the same screen; it arrives in 3 to 5 working days.
  reply: |
    Hi Clara,

    I'm sorry to hear you've lost your card. That must be stressful.

    The first thing to do is freeze it: open the app and go to Cards > Freeze. Once it's frozen, nobody can use it to make payments. From the same screen you can order a new card, which should reach you in 3 to 5 working days.

    We're here if you need anything else.

    Take care,
  wrong: A frozen card can still be used for payments.
- name: Ingrid Solberg
  ticket: I need an invoice with my company's VAT number on it for accounting.
  knowledge: Every invoice is under Billing in your account, as a PDF. You can add a company name and
    a tax number there before you download it.
  reply: |
    Hello Ingrid,

    Of course! You'll find all of your invoices under Billing in your account. Before downloading the PDF, you can enter your company name and VAT number so that they appear on the invoice.

    If you run into any trouble, just let me know and I'll be happy to help.

    Regards,
  wrong: Invoices are also posted to your registered office every quarter.
- name: Yara Costa
  ticket: Can I move my dentist appointment on Thursday? Something came up at work.
  knowledge: Appointments can be moved or cancelled free of charge up to 24 hours before they start,
    by phone or through the link in your reminder. Later changes cost £25.
  reply: |
    Dear Yara,

    No problem at all, these things happen.

    You can reschedule for free up to 24 hours before your appointment, either by giving us a call or by using the link in your reminder. Changes made later than that carry a £25 charge.

    We look forward to seeing you soon.

    Kind regards,
  wrong: Our surgery is also open on weekends and bank holidays.
- name: Nadia Petrova
  ticket: I've been without internet since last night and I work from home. This is unacceptable.
  knowledge: If the connection is down, unplug the router for 30 seconds and plug it in again. A red
    LOS light means a line fault, which needs an engineer. Known outages are listed on the status page.
  reply: |
    Dear Nadia,

    I sincerely apologise for the disruption. I understand how important a reliable connection is when you work from home, and your frustration is completely justified.

    As a first step, please unplug your router for 30 seconds and then plug it back in. You can also check our status page for any known outages. If the LOS light is red, that points to a fault on the line, and an engineer will be needed.

    Could you let me know what colour the light is showing?

    Kind regards,
  wrong: Roadworks have cut a fibre cable in your street.
- name: Amara Diallo
  ticket: How should I wash the merino jumper? I don't want to shrink it.
  knowledge: Wash merino at 30°C on a wool cycle, or by hand. Do not tumble dry. Dry flat, away from
    direct heat.
  reply: |
    Hi Amara,

    Thanks for your message!

    To keep your jumper in great shape, wash it by hand or on a wool cycle at 30°C. Avoid the tumble dryer, and instead lay it flat to dry away from direct heat.

    Enjoy wearing it!

    Warmly,
  wrong: You can tumble dry it.
- name: Rosa Jimenez
  ticket: I typed the wrong house number in my order. Can it be fixed?
  knowledge: You can change the address under Orders in your account until the parcel has shipped. After
    that, the tracking link lets you ask the carrier to redirect it.
  reply: |
    Hi Rosa,

    Don't worry, this is easily fixed. If your parcel hasn't shipped yet, you can update the address yourself under Orders in your account. If it's already on its way, use the tracking link to ask the carrier to redirect it.

    Let us know how you get on.

    Best regards,
  wrong: Our driver always phones before delivering.
- name: Mei Lin
  ticket: Please delete my account and all my data.
  knowledge: You can download your data and close your account under Privacy in your account. Closing
    it cannot be undone.
  reply: |
    Hi Mei,

    Thanks for letting us know. We're sad to see you leave.

    You can close your account yourself by going to Privacy in your account. Please bear in mind that this is permanent and can't be undone, so you may want to download your data from the same page first.

    If there's anything we could have done better, we'd love to hear your feedback.

    Best wishes,
  wrong: Backups are wiped from our servers in Frankfurt as well.
- name: Fatima Zahra
  ticket: Can I pause my coffee subscription while I'm travelling in March?
  knowledge: Subscriptions can be paused for up to three months under My Subscription. You are not charged
    while paused. Deliveries resume by themselves on the date that you choose.
  reply: |
    Hi Fatima,

    Yes, you certainly can! Go to My Subscription and pause it for up to three months. You won't be billed during the pause, and your deliveries will automatically start again on the date you pick.

    Have a fantastic time on your travels!

    Warm wishes,
  wrong: You are still charged while paused.
- name: Lena Hoffmann
  ticket: Will I get a certificate when I finish the course?
  knowledge: A certificate is issued when you complete all modules and score at least 70% on the final
    quiz. Download it from your profile. The quiz can be retaken as often as you like.
  reply: |
    Hi Lena,

    Yes, you will! To earn your certificate, you'll need to finish all the modules and get 70% or higher on the final quiz. Don't worry if you miss it the first time, as you can retake the quiz as many times as you want. Afterwards, the certificate can be downloaded from your profile.

    Best of luck with the course!

    Kind regards,
  wrong: It counts towards university credit in most countries.
- name: Chloe Martin
  ticket: The gift card I got says invalid code.
  knowledge: Gift card codes have 16 characters and are entered without spaces in the Gift card field
    at checkout, not in the Promo code field. Cards are valid for two years.
  reply: |
    Hi Chloe,

    Thanks for writing in, and sorry for the hassle with your gift card.

    Please make sure you're typing the 16-character code into the Gift card field at checkout rather than the Promo code field, and leave out any spaces.

    If it still shows as invalid, send me a screenshot of the error and I'll take a closer look.

    Best,
  wrong: Gift cards only work in our physical stores.
- name: Elena Popescu
  ticket: I got a blue lamp but ordered the green one. Order 77120.
  knowledge: If you received the wrong item, send us a photo of it and of the packing slip. We email
    a prepaid return label and ship the right item as soon as the carrier scans the return.
  reply: |
    Hi Elena,

    I apologize for the mix-up with order 77120. You ordered the green lamp and received a blue one, and we want to make this right.

    Please reply with a photo of the lamp and the packing slip. We'll then email you a prepaid return label, and the correct lamp will ship as soon as the carrier scans your return.

    Thank you for your understanding.

    Best regards,
  wrong: The green version has been discontinued by the manufacturer.
- name: Grace Mbeki
  ticket: I submitted a meter reading but my bill still says estimated. Why?
  knowledge: A reading that arrives after the bill date is used for the next bill. Any overpayment is
    then corrected automatically. Readings can be submitted in the app or by phone.
  reply: |
    Dear Grace,

    Thank you for taking the time to submit your reading, and I'm sorry for any confusion.

    If a reading reaches us after the bill date, it gets applied to your next bill instead, which would explain why this one is still estimated. If you've overpaid as a result, this will be corrected automatically.

    I hope this clears things up.

    Kind regards,
  wrong: A technician is scheduled to install a smart meter at your home.
- name: Isabel Ortega
  ticket: Can I get my money back on the annual plan? I signed up 2 months ago and don't use it.
  knowledge: Annual plans can be refunded within 14 days of purchase. After that they are not refundable,
    but you can turn off renewal under Billing and keep access until the end of the term.
  reply: |
    Hi Isabel,

    Thank you for reaching out. I understand that you haven't been using the plan, and I wish I had better news.

    Unfortunately, annual plans are only refundable within 14 days of purchase, so we aren't able to offer a refund in this case. What you can do is switch off renewal under Billing. You'll still have access until your term ends.

    I realise this isn't the answer you were hoping for.

    Sincerely,
  wrong: Unused months roll over to the following year.
- name: Tessa Vandenberg
  ticket: Hi, I have a problem with my order.
  knowledge: To look up an order we need its number, which is in the confirmation email.
  reply: |
    Hi Tessa,

    I'm sorry to hear that something's not right with your order. I'd be glad to help.

    Could you tell me a bit more about what went wrong? It would also help to have your order number, which you can find in your confirmation email.

    Looking forward to hearing from you.

    Best regards,
  wrong: Our warehouse was flooded last month.
- name: Olivia Grant
  ticket: I'd like to know whether the oak table comes assembled.
  knowledge: Tables are delivered flat-packed with all tools included. Assembly takes two people about
    30 minutes. An assembly service can be added at checkout for $60.
  reply: |
    Dear Olivia,

    Thank you for your interest in our oak table.

    It arrives flat-packed rather than assembled, and all the tools you need are in the box. With two people, putting it together takes around 30 minutes. Alternatively, if you'd prefer to leave it to us, you can add our assembly service for $60 at checkout.

    Please feel free to contact us with any further questions.

    Warm regards,
  wrong: All our products have a lifetime warranty.
- name: Julia Sandoval
  ticket: Ordered the wrong size an hour ago, can I cancel?
  knowledge: You can cancel an order under Orders in your account until it has shipped. After that,
    you can return it once it arrives.
  reply: |
    Hi Julia,

    No worries! As long as the order hasn't shipped, you can cancel it under Orders in your account. Since you only placed it an hour ago, I'd suggest doing so right away.

    If it has already shipped, you can simply return it when it arrives.

    Have a lovely day,
  wrong: You cannot cancel an order in your account.
- name: Zoe Papadopoulos
  ticket: Is your face cream tested on animals? Is it vegan?
  knowledge: None of our products is tested on animals. All are vegan except the lip balm, which contains
    beeswax.
  reply: |
    Hi Zoe,

    Thanks so much for asking. We never test any of our products on animals. And yes, the face cream is vegan! The only exception in our range is the lip balm, as it contains beeswax.

    Let us know if you'd like any recommendations.

    With best wishes,
  wrong: It is also clinically proven to cure eczema.
- name: Bridget O'Neill
  ticket: I want to renew my library books but the website won't let me.
  knowledge: A loan can be renewed three times, unless another reader has reserved the book. Accounts
    with fines over £10 cannot renew online.
  reply: |
    Dear Bridget,

    I'm sorry you've had difficulty renewing your books.

    There are a few possible reasons for this. A book can't be renewed if another reader has reserved it, or if you've already renewed it three times. Online renewal is also unavailable when an account has more than £10 in fines.

    If none of these apply, please let me know and I'll gladly look into it.

    Kind regards,
  wrong: Pensioners are exempt from all penalties.
- name: Monica Reyes
  ticket: If I upgrade mid-month do I pay the full price?
  knowledge: An upgrade takes effect at once, and you pay only the difference for the rest of the billing
    period. A downgrade takes effect at the next renewal.
  reply: |
    Hi Monica,

    No, you won't pay the full price. When you upgrade, you're only charged the difference for the remainder of your billing period, and the change takes effect immediately.

    I hope that answers your question!

    Best,
  wrong: Upgrading also locks in your rate forever.
- name: Lucia Romano
  ticket: How do I stop getting so many emails from you?
  knowledge: Use the Unsubscribe link at the bottom of any newsletter, or choose topics under Notifications
    in your account. Order and security emails cannot be turned off.
  reply: |
    Hi Lucia,

    Sorry for crowding your inbox!

    You can opt out by clicking Unsubscribe at the bottom of any newsletter. If you'd rather just hear from us less, you can pick which topics you receive under Notifications in your account. You'll still get order and security emails, since those can't be switched off.

    All the best,
  wrong: We share your address with selected partners.
- name: Anya Kowalski
  ticket: Tracking says delivered but I have nothing.
  knowledge: If tracking shows delivered but the parcel is missing, check with neighbours and in safe
    places. Carriers sometimes scan early, so wait 24 hours. After that we open an investigation with
    the carrier.
  reply: |
    Hi Anya,

    That's really frustrating, and I'm sorry you haven't received your parcel.

    Carriers sometimes mark a parcel as delivered a little early, so please give it 24 hours. In the meantime, it's worth checking with your neighbours and in any safe places around your home. If it still hasn't turned up by then, let us know and we'll open an investigation with the carrier.

    Thanks for your patience.

    Best regards,
  wrong: The driver left it with the concierge and took a signature.
- name: Ruth Goldberg
  ticket: I donated last year and need a receipt for my taxes.
  knowledge: Annual donation receipts are emailed each January. Donors can also download them in the
    donor portal under History.
  reply: |
    Dear Ruth,

    Thank you so much for your generous support. It truly means a great deal to us.

    We email annual receipts every January, but you can also download yours at any time from the donor portal, under History.

    With gratitude,
  wrong: Your gift was matched by a corporate sponsor.
- name: Imogen Clarke
  ticket: The heating in my flat isn't working. Who do I tell?
  knowledge: Report repairs in the tenant portal. No heating or hot water counts as urgent, and a contractor
    attends within 24 hours. For a gas smell, call the emergency line at once.
  reply: |
    Dear Imogen,

    I'm very sorry that you're without heating.

    Please log this in the tenant portal as soon as you can. A loss of heating is treated as urgent, which means a contractor will attend within 24 hours. If you notice any smell of gas, call the emergency line immediately.

    Stay warm, and please keep us updated.

    Kind regards,
  wrong: Your rent is reduced for as long as the boiler is broken.
- name: Freya Nilsen
  ticket: When will the walnut desk be back in stock?
  knowledge: We cannot give restock dates. Choose "Notify me" on the product page to get an email when
    an item is back.
  reply: |
    Hi Freya,

    Thanks for your interest in the walnut desk!

    Unfortunately, we're unable to provide restock dates. The best way to stay informed is to click "Notify me" on the product page, and you'll receive an email as soon as it's available again.

    Thanks for your patience.

    Best wishes,
  wrong: A new shipment is already on its way from Denmark.
- name: Sana Malik
  ticket: My train was 45 minutes late. Am I owed anything?
  knowledge: Delays of 30 to 59 minutes qualify for 50% of the single fare, and longer ones for 100%.
    Claim with the Delay Repay form within 28 days, with a picture of the ticket.
  reply: |
    Dear Sana,

    Please accept our apologies for the delay to your journey.

    A delay of 45 minutes qualifies for 50% of the single fare. To claim, fill in the Delay Repay form within 28 days and include a picture of your ticket.

    Thank you for travelling with us.

    Yours sincerely,
  wrong: The delay was caused by a signalling failure.
- name: Margaret Ellis
  ticket: I'd like to order a repeat prescription but I'm not good with computers.
  knowledge: Repeat prescriptions can be ordered online, by phone or by handing in the slip at the counter.
    Allow three working days before collecting.
  reply: |
    Dear Margaret,

    That's no trouble at all, and you don't need a computer. You can order your repeat prescription over the phone, or hand in your slip at the counter. Please allow three working days before you come to collect it.

    We are always happy to help.

    Kind regards,
  wrong: Home delivery is free for anyone over sixty.
- name: Aisha Bello
  ticket: How long does an international transfer take? My mum is waiting for it.
  knowledge: International transfers take one to four working days, depending on the receiving bank.
    Follow a transfer under Activity. Transfers are not processed on weekends.
  reply: |
    Hi Aisha,

    I understand you're anxious for the money to reach your mum.

    International transfers generally arrive in one to four working days, depending on the recipient's bank, and they aren't processed over the weekend. You can keep an eye on its progress under Activity.

    Please reach out if it takes any longer than that.

    Warm regards,
  wrong: Transfers are processed on weekends.
- name: Nora Lindgren
  ticket: Which size should I get? I'm between M and L.
  knowledge: Our shirts have a slim fit. Between two sizes, choose the larger. The size guide on each
    product page lists chest and sleeve measurements.
  reply: |
    Hi Nora,

    Good question! Since our shirts are cut slim, we recommend going with the larger size, so L would be your best bet. If you'd like to be sure, the size guide on the product page has chest and sleeve measurements.

    Hope you love it!

    Best,
  wrong: The fabric is organic cotton from Portugal.
- name: Keiko Mori
  ticket: Can I import my contacts from a spreadsheet?
  knowledge: Contacts can be imported from a CSV file of up to 10,000 rows under Contacts > Import.
    The first row must hold column names. Duplicates are merged by email address.
  reply: |
    Hi Keiko,

    Definitely. Save your spreadsheet as a CSV file, making sure the first row contains the column names, and upload it under Contacts > Import. Files can have up to 10,000 rows, and any duplicates will be merged based on email address.

    Let me know if you hit any snags along the way.

    Best,
  wrong: Imported people are automatically sent a welcome campaign.
- name: Camille Roux
  ticket: Bonjour, est-ce que je peux retourner un article que je n'ai pas utilisé ? Merci d'avance.
  knowledge: You can return an unused item within 30 days of delivery. Print a prepaid label under Orders
    in your account.
  reply: |
    Bonjour Camille,

    Merci pour votre message. Oui, vous pouvez retourner un article non utilisé dans les 30 jours suivant la livraison. Il vous suffit d'imprimer l'étiquette prépayée dans la rubrique Orders de votre compte.

    N'hésitez pas à nous écrire si vous avez d'autres questions.

    Cordialement,
- name: Carmen Vidal
  ticket: Hola, ¿hacen envíos a España? ¿Cuánto cuesta?
  knowledge: Enviamos a toda España. El envío cuesta 4 € y es gratis en pedidos de más de 50 €.
  reply: |
    Hola Carmen:

    Muchas gracias por escribirnos. Sí, enviamos a toda España. El envío cuesta 4 €, y es gratis si tu pedido supera los 50 €.

    Si tienes cualquier otra duda, estamos a tu disposición.

    Un saludo,
- name: Elizabeth Turner
  ticket: Hi, can I collect my order in store instead of having it posted? Thanks, Liz
  knowledge: Click and collect is free. Choose it at checkout, and we text you when the order is ready.
    Bring the order number. Orders are held for seven days.
  reply: |
    Hi Liz,

    Yes, of course. Just choose click and collect at checkout, which is free. We'll send you a text when your order is ready to pick up, and we'll hold it for seven days. Remember to bring your order number with you.

    See you soon!

    Best,
  wrong: Lockers outside the store are open all night.
- name: Patricia Lowe
  ticket: How do I descale the espresso machine, and how often?
  knowledge: Descale every three months, or when the orange light comes on. Fill the tank with water
    and one sachet of descaler, then hold both cup buttons for five seconds. Rinse with two full tanks.
    Do not use vinegar.
  reply: |
    Hi Patricia,

    Thanks for your question. We recommend descaling every three months, or whenever the orange light turns on.

    Here's what to do:

    1. Fill the tank with water and add one sachet of descaler.
    2. Hold down both cup buttons for five seconds.
    3. When it's finished, rinse with two full tanks.

    One important tip: please don't use vinegar.

    Enjoy your coffee!

    Kind regards,
  wrong: You can use vinegar.
