# Ordinary support replies. The people and the businesses are made up, and the labels are
# model-labelled. Each `reply` is supported. `wrong` is a sentence that would make it unsupported.
- name: Tom Okafor
  ticket: Locked out again. The reset email never shows up. What do I do?
  knowledge: Choose "Forgot password" on the sign-in page to get a reset link, which works for one hour.
    If the email does not arrive within a few minutes, check your spam folder.
  reply: |
    Hi Tom,

    I know how frustrating it is to be locked out, so let's get you back in.

    Please click "Forgot password" on the sign-in page to request a fresh link. If you don't see the email after a few minutes, it's worth taking a look in your spam folder. Keep in mind that the link is only valid for one hour.

    If you're still stuck after that, just reply here and we'll take it from there.

    Kind regards,
  wrong: Your account was locked because of suspicious activity.
- name: Luis Ferreira
  ticket: Do you deliver to Canada? And will I pay customs?
  knowledge: We ship to the United States, Canada, the United Kingdom and the European Union. The checkout
    shows the cost and any import charges before you pay.
  reply: |
    Hi Luis,

    Great question! Yes, we do ship to Canada. You'll see the shipping cost, along with any customs or import charges, at checkout before you pay, so there won't be any surprises.

    Happy shopping!

    Best,
  wrong: Canadian parcels are exempt from sales tax.
- name: Dev Patel
  ticket: I want to cancel my gym membership, I'm relocating for work. Is there a fee?
  knowledge: Memberships can be cancelled at any time with one month's notice. There is no cancellation
    fee. Cancel at the front desk or in the member app under Membership.
  reply: |
    Hello Dev,

    We're sorry to see you go, and we wish you all the best with the move.

    There's no fee for cancelling. We just ask for one month's notice. You can cancel in the member app under Membership, or stop by the front desk if that's easier.

    Thanks for being a member with us.

    Warm regards,
  wrong: There is a cancellation fee.
- name: Greg Holloway
  ticket: Can I bring my dog to the hotel? He's a small beagle.
  knowledge: Dogs up to 15 kg are welcome in ground-floor rooms for €20 a night. Pets are not allowed
    in the restaurant or the spa. Tell us when you book.
  reply: |
    Dear Greg,

    Thank you for your message. We would be delighted to welcome your beagle!

    Dogs weighing up to 15 kg can stay in our ground-floor rooms for a charge of €20 per night. Please be aware that pets aren't permitted in the restaurant or spa, and do let us know at the time of booking that he'll be joining you.

    We look forward to welcoming you both.

    Kind regards,
  wrong: Pets are allowed in the restaurant and the spa.
- name: Ben Adeyemi
  ticket: 'Where''s my order #58213? It''s been four days.'
  knowledge: Orders leave our warehouse within two working days, and delivery takes three to five more.
    The tracking link is in your shipping confirmation and under Orders in your account.
  reply: |
    Hi Ben,

    Thanks for checking in about order #58213. I understand you've been waiting four days and are keen to get it.

    Orders usually ship from our warehouse within two working days and then take another three to five to arrive. You can follow your parcel using the tracking link in your shipping confirmation email, or under Orders in your account.

    Please don't hesitate to get in touch if you need anything else.

    Best regards,
  wrong: Your parcel is at the local depot and out for delivery.
- name: Omar Haddad
  ticket: Is the lentil curry box gluten free? My wife is coeliac.
  knowledge: The lentil curry box contains no gluten ingredients. All boxes are packed in a facility
    that also handles wheat, so we cannot guarantee that there are no traces.
  reply: |
    Hi Omar,

    Thanks for asking, it's always good to check.

    The lentil curry box doesn't contain any gluten ingredients. However, our boxes are packed in a facility that handles wheat as well, so unfortunately we can't guarantee it is completely free of traces.

    I hope this helps you and your wife decide.

    All the best,
  wrong: Every recipe is certified by the Coeliac Society.
- name: Marcus Bell
  ticket: My headphones won't pair with my phone. Tried turning them off and on.
  knowledge: To reset the headphones, hold the power button for 10 seconds until the light flashes blue.
    Then remove them from the phone's Bluetooth list and pair again.
  reply: |
    Hi Marcus,

    Sorry to hear you're having trouble pairing your headphones, and thanks for already trying a restart.

    Let's try a reset:

    - Press and hold the power button for 10 seconds, until you see the light flash blue.
    - Remove the headphones from your phone's Bluetooth list.
    - Pair them again.

    That should do the trick. If it doesn't, write back and we'll figure out the next steps together.

    Best,
  wrong: This model is known to be incompatible with Android.
- name: Felix Braun
  ticket: Do you have a student discount?
  knowledge: Students get 40% off the annual plan. Verify with a university email address on the pricing
    page. The discount cannot be combined with other offers.
  reply: |
    Hey Felix,

    Good news: we do! Students get 40% off our annual plan. All you need to do is verify your status with your university email address on the pricing page.

    Just a heads-up that it can't be combined with any other offers.

    Good luck with your studies!

    Cheers,
  wrong: The discount can be combined with other offers.
- name: Jack Thornton
  ticket: Can I change the name on my concert ticket? My friend is going instead.
  knowledge: Tickets can be transferred to another person in the app until two hours before the event.
    Open the ticket and tap Transfer. The recipient needs a free account. Tickets cannot be refunded.
  reply: |
    Hi Jack,

    Absolutely, you can transfer the ticket to your friend. Simply open the ticket in the app and tap Transfer. You can do this up until two hours before the event begins.

    Your friend will need an account to receive it, which is free to create.

    I hope they enjoy the show!

    Best,
  wrong: Your friend must show a passport at the door.
- name: Stefan Novak
  ticket: We need SSO with Okta. Which plan has it?
  knowledge: SAML single sign-on is available on the Enterprise plan only. It works with Okta, Azure
    AD and Google Workspace. An admin sets it up under Security.
  reply: |
    Hi Stefan,

    Thanks for your interest. SSO is part of our Enterprise plan and isn't available on the other plans. It uses SAML and is compatible with Okta, so you're covered there. Once you're on Enterprise, an admin can configure it under Security.

    Would you like me to put you in touch with someone to talk it through?

    Best regards,
  wrong: We are also certified for HIPAA and FedRAMP.
- name: Will Chambers
  ticket: How much luggage can I take on the coach?
  knowledge: Each passenger may take one suitcase of up to 20 kg and one small bag. An extra suitcase
    costs £8 when booked online. Bicycles must be folded and bagged.
  reply: |
    Hello Will,

    Thank you for contacting us.

    Your ticket includes one suitcase weighing up to 20 kg, plus one small bag. If you need to bring more, you can book an additional suitcase online for £8.

    Have a wonderful trip!

    Kind regards,
  wrong: All coaches have free wifi and power sockets.
- name: Karl Jensen
  ticket: My e-bike battery only lasts half as long now it's winter. Is it faulty?
  knowledge: Range drops in cold weather, by up to half below 0°C. This is normal and does not harm
    the battery. Store and charge the battery indoors at room temperature.
  reply: |
    Hi Karl,

    Thanks for getting in touch about your battery.

    What you're seeing is normal. In cold weather the range can fall by as much as half when it's below 0°C, and it doesn't cause any damage to the battery. To get the best out of it, we suggest storing and charging it indoors at room temperature.

    Ride safe!

    Best,
  wrong: The cells are made by Samsung and carry a lifetime guarantee.
- name: Peter Walsh
  ticket: My card got declined but there's money in the account. What gives?
  knowledge: You can add or replace a card under Billing in your account. If a payment is declined,
    check the card's expiry date and billing address first. Your bank can tell you the exact reason.
  reply: |
    Hi Peter,

    Sorry about that, I know it's annoying when a payment doesn't go through.

    First, double-check that the expiry date and billing address for your card are correct. If everything looks right, your bank will be able to tell you exactly why it was declined. In the meantime, you're welcome to add a different card under Billing in your account.

    Thanks for bearing with us.

    Regards,
  wrong: We no longer accept American Express.
- name: Andre Silva
  ticket: My windscreen cracked. Does my policy cover this and will it affect my no-claims bonus?
  knowledge: Comprehensive policies cover windscreen repair and replacement. A repair is free, and a
    replacement has an excess of £75. Glass claims do not affect the no-claims bonus.
  reply: |
    Dear Andre,

    I'm sorry to hear about your windscreen.

    If you hold a comprehensive policy, both repair and replacement are covered. Repairs are free, whereas a replacement is subject to a £75 excess. Rest assured that a glass claim won't have any impact on your no-claims bonus.

    Please let us know if we can be of further assistance.

    Yours sincerely,
  wrong: Glass claims affect the no-claims bonus.
- name: Ravi Shankar
  ticket: How do I add a colleague to our team? Does it cost extra?
  knowledge: Admins invite members under Team > Invite. Each member takes one seat, billed at $12 a
    month and prorated. Guests are free but can only view.
  reply: |
    Hi Ravi,

    Happy to help! If you're an admin, head over to Team > Invite to send your colleague an invitation.

    Each new member uses one seat, which costs $12 a month, prorated. If they only need to view things, you could add them as a guest instead at no cost.

    Let me know if you have any other questions!

    Thanks,
  wrong: Nonprofits get unlimited seats.
- name: Sam Whitaker
  ticket: What time do you close on Sundays?
  knowledge: The shop is open Monday to Saturday from 9am to 6pm, and on Sunday from 11am to 4pm. It
    is closed on public holidays.
  reply: |
    Hi Sam,

    On Sundays we're open from 11am and close at 4pm.

    Hope to see you soon!

    Best,
  wrong: There is free parking behind the building.
- name: Noah Fischer
  ticket: The app crashes every time I open the camera. iPhone 13.
  knowledge: Crashes when opening the camera are fixed in version 4.2. Update the app from the App Store.
    If it still crashes, send us the log from Settings > Help > Send log.
  reply: |
    Hi Noah,

    Thanks for reporting this, and for including your phone model.

    The good news is that this crash was fixed in version 4.2, so please update the app from the App Store. If the problem persists after updating, go to Settings > Help > Send log so our team can investigate further.

    We appreciate your help in making the app better.

    Best regards,
  wrong: Reinstalling will erase all of your saved photos.
- name: Hugo Lefevre
  ticket: My monstera's leaves are going yellow. What am I doing wrong?
  knowledge: Yellow leaves on a monstera usually mean too much water. Water only when the top 5 cm of
    soil is dry, and make sure that the pot drains. It likes bright, indirect light.
  reply: |
    Hi Hugo,

    Don't be too hard on yourself, it happens to the best of us!

    Yellowing leaves are most often a sign of overwatering. Try letting the top 5 cm of soil dry out before you water again, and check that the pot is draining properly. Your monstera will also be happiest in bright, indirect light.

    Fingers crossed it perks up soon!

    Best,
  wrong: Spraying the leaves with vinegar kills the fungus.
- name: Dmitri Volkov
  ticket: Can I use my plan in Spain without extra charges?
  knowledge: Roaming in the EU is included in all plans, with a fair-use limit of 20 GB a month. Outside
    the EU, a day pass costs £5. Turn on data roaming in your phone's settings.
  reply: |
    Hi Dmitri,

    Yes, you can. EU roaming is included in every plan, so there's nothing extra to pay in Spain, up to a fair-use limit of 20 GB per month. Just remember to enable data roaming in your phone's settings.

    Enjoy your trip!

    Kind regards,
  wrong: Roaming in the EU is not included in your plan.
- name: Kwame Boateng
  ticket: I changed phones and can't get my two-factor codes any more.
  knowledge: If you lose your authenticator, sign in with one of your backup codes and set up two-factor
    again under Security. Without a backup code, we must verify your identity with a photo ID, which
    takes up to two working days.
  reply: |
    Hi Kwame,

    Thanks for letting us know. There are two ways to get you back in.

    If you saved your backup codes, use one to sign in, then set up two-factor again on your new phone under Security. If you don't have them, we'll need to verify your identity with a photo ID. This can take up to two working days.

    Just let me know which applies to you.

    Best,
  wrong: We can also text a code to your old number.
- name: Ethan Brooks
  ticket: When do I get my deposit back after returning the van?
  knowledge: The deposit is a hold on your card. It is released when the vehicle has been inspected,
    and banks take 5 to 10 days to show it. Fuel or damage costs are deducted first.
  reply: |
    Hello Ethan,

    Thanks for renting with us.

    We release the hold on your card once the van has been inspected. From there, it typically takes your bank 5 to 10 days to show it. Any costs for fuel or damage would be taken off first.

    Do get in touch if you have any concerns.

    Best regards,
  wrong: The inspector found a scratch on the rear bumper.
- name: Arjun Mehta
  ticket: Our webhooks stopped arriving yesterday. Any idea why?
  knowledge: A webhook endpoint is disabled after 20 failed deliveries in a row. It must answer with
    a 2xx status within 10 seconds. Enable it again under Developers > Webhooks, where missed events
    can be resent.
  reply: |
    Hi Arjun,

    Thanks for flagging this.

    One likely cause is that your endpoint was disabled, which happens after 20 consecutive failed deliveries. To count as successful, it has to respond with a 2xx status within 10 seconds.

    You can re-enable it under Developers > Webhooks and resend any events you missed from there.

    Keep me posted on how it goes.

    Best,
  wrong: We migrated to new IP addresses without notice.
- name: Tariq Aziz
  ticket: My food arrived cold and an hour late. Not good enough.
  knowledge: Report a late or cold order in the app under Help > Order issue within 48 hours. The team
    reviews each report and answers by email.
  reply: |
    Hi Tariq,

    You're absolutely right, and I'm truly sorry. Cold food arriving an hour late falls well short of the standard we aim for.

    Please report it in the app under Help > Order issue within 48 hours. Our team will review your report and get back to you by email.

    We really value your custom and hope to serve you better next time.

    Sincerely,
  wrong: The courier responsible has been suspended.
- name: Simon Achterberg
  ticket: The blender stopped working after 14 months. Is it under warranty?
  knowledge: Appliances have a two-year warranty against manufacturing faults. It does not cover wear
    to blades or jugs. To claim, send the serial number and proof of purchase.
  reply: |
    Hi Simon,

    I'm sorry your blender has stopped working.

    Our appliances come with a two-year warranty covering manufacturing faults, so at 14 months you're still within that period. To start a claim, please send over the serial number along with your proof of purchase.

    Once we have those, we'll get things moving for you.

    Kind regards,
  wrong: The warranty covers wear to blades and jugs.
- name: Henry Caldwell
  ticket: My son is 10. Can he join the swimming lessons, and what does he need to bring?
  knowledge: Junior lessons are for ages 6 to 12 and run on Saturday mornings. Children need a swimsuit,
    a towel and a swimming cap. Goggles are optional. Book at reception.
  reply: |
    Dear Henry,

    Yes, your son is very welcome. Our junior lessons are open to children aged 6 to 12 and take place on Saturday mornings.

    He'll need to bring:

    - a swimsuit
    - a towel
    - a swimming cap

    Goggles are optional. You can book his place at reception.

    We can't wait to meet him!

    Kind regards,
  wrong: All instructors are former Olympic athletes.
- name: Paolo Greco
  ticket: Can I watch on two TVs at the same time?
  knowledge: The Basic plan streams on one screen at a time, Standard on two and Family on four. Change
    your plan under Account > Plan.
  reply: |
    Hi Paolo,

    That depends on your plan. Basic lets you stream on one screen at a time, Standard on two, and Family on four. So for two TVs you'd need Standard or Family, and you can switch under Account > Plan.

    Happy watching!

    Best,
  wrong: Live sport is broadcast in 4K with surround sound.
- name: Victor Huang
  ticket: Do you price match? I saw the same monitor cheaper elsewhere.
  knowledge: We do not match other shops' prices. If our own price drops within 7 days of your purchase,
    contact us.
  reply: |
    Hi Victor,

    Thanks for checking with us first. I'm afraid we don't offer price matching with other shops. That said, if our own price goes down within 7 days of your purchase, please do contact us.

    Sorry I couldn't be more helpful on this occasion.

    Regards,
  wrong: We match other shops' prices.
- name: Mateo Alvarez
  ticket: I accidentally deleted a project. Can it be recovered??
  knowledge: Deleted projects stay in the Trash for 30 days. Open Trash in the sidebar and choose Restore.
    After 30 days they are erased for good.
  reply: |
    Hi Mateo,

    Don't panic! Deleted projects are kept in the Trash for 30 days, so you should be able to get it back. Open Trash from the sidebar, find your project, and click Restore.

    Give that a try and let me know if it works.

    Cheers,
  wrong: We keep nightly snapshots on tape as well.
- name: Colin Reid
  ticket: Can I pay in instalments?
  knowledge: Orders over $100 can be split into four interest-free payments. Choose Pay in 4 at checkout.
    It is subject to approval.
  reply: |
    Hi Colin,

    You sure can. For orders over $100, select Pay in 4 at checkout to spread the cost across four interest-free payments. Please note this is subject to approval.

    Anything else I can do for you, just ask.

    Thanks,
  wrong: No credit check is ever carried out.
- name: Dylan Price
  ticket: My game progress is gone after I reinstalled.
  knowledge: Progress is saved to the cloud only when you are signed in. Sign in with the same account
    and choose Settings > Restore. Guest progress is stored on the device and is lost on reinstalling.
  reply: |
    Hey Dylan,

    Ouch, losing progress is the worst. Let's see if we can get it back.

    If you were signed in before, your progress was saved to the cloud. Sign in with that same account, then go to Settings > Restore. If you were playing as a guest, I'm afraid progress is only stored on the device and gets lost when you reinstall.

    Good luck, and let us know how it goes!

    Best,
  wrong: Bonus gems are waiting in your inventory.
- name: Jonas Berg
  ticket: Does the thermostat work without wifi?
  knowledge: Without Wi-Fi the thermostat keeps its schedule and can be set by hand. Remote control
    and weather features need a connection.
  reply: |
    Hi Jonas,

    Yes, it does. Even without Wi-Fi, the thermostat will continue to follow its schedule, and you can adjust it manually. You'll only need a connection for remote control and the weather features.

    Hope this helps, and thanks for choosing us.

    Best regards,
  wrong: It falls back to a built-in cellular modem.
- name: Leo Castellano
  ticket: I love the new dashboard, but could you add a dark mode?
  knowledge: Feature requests are collected on the public roadmap, where customers can vote. We do not
    give dates for planned features.
  reply: |
    Hi Leo,

    Thank you for the kind words! We're thrilled you're enjoying the new dashboard.

    Dark mode is a great suggestion. We collect feature requests on our public roadmap, and I'd encourage you to vote for it there.

    Thanks again for taking the time to share your thoughts. Feedback like yours helps us improve.

    Best,
  wrong: Dark mode is already in beta for premium customers.
- name: Frank Dubois
  ticket: This is the third time I'm writing. Nobody answers. I want to make a formal complaint.
  knowledge: Formal complaints are made with the complaint form on the Contact page. A manager answers
    within five working days.
  reply: |
    Dear Frank,

    I am very sorry that you have had to write three times without a response. That should not have happened, and I fully understand why you are upset.

    To make a formal complaint, please complete the complaint form on our Contact page. A manager will respond within five working days.

    We take your concerns seriously, and I appreciate you giving us the chance to put things right.

    Sincerely,
  wrong: Your earlier messages were lost in a server migration.
- name: Robert Hale
  ticket: Is there parking at the clinic? I use a wheelchair.
  knowledge: The clinic has a free car park with four accessible bays next to the main entrance. All
    treatment rooms are step-free.
  reply: |
    Dear Robert,

    Thank you for your enquiry. Yes, we have a free car park, including four accessible bays right beside the main entrance. You'll also be pleased to know that all of our treatment rooms are step-free.

    If there is anything we can do to make your visit more comfortable, please just say.

    Kind regards,
  wrong: A porter meets every patient at the gate.
- name: Jürgen Maier
  ticket: Guten Tag, ich habe mein Passwort vergessen und kann mich nicht mehr anmelden. Was soll ich
    tun?
  knowledge: Choose "Forgot password" on the sign-in page to get a reset link, which works for one hour.
  reply: |
    Guten Tag Herr Maier,

    vielen Dank für Ihre Nachricht. Klicken Sie auf der Anmeldeseite bitte auf „Forgot password“. Sie erhalten dann einen Link, der eine Stunde lang gültig ist.

    Bei weiteren Fragen sind wir gerne für Sie da.

    Mit freundlichen Grüßen
- name: Anke de Vries
  ticket: Hallo, ik wil graag weten hoe lang de levering duurt. Kunt u mij dat vertellen?
  knowledge: Orders leave our warehouse within two working days, and delivery takes three to five more.
  reply: |
    Beste Anke,

    Bedankt voor uw bericht. Bestellingen verlaten ons magazijn binnen twee werkdagen. Daarna duurt de bezorging nog drie tot vijf werkdagen.

    Laat het ons gerust weten als u nog vragen heeft.

    Met vriendelijke groet,
- name: Yusuf Demir
  ticket: The promo code SPRING doesn't work on my basket.
  knowledge: Promo codes do not apply to sale items or gift cards. Only one code can be used per order.
  reply: |
    Hi Yusuf,

    Sorry the code isn't working for you. Let me explain what might be going on.

    Promo codes can't be applied to sale items or gift cards, and you can only use one code per order. Could you check whether either of those applies to your basket?

    If not, get back to me and we'll sort it out.

    Best regards,
  wrong: That campaign was limited to newsletter subscribers.
- name: Alex Kim
  ticket: Where is our data hosted? Our legal team is asking.
  knowledge: Customer data is stored in the EU, in Dublin. It is encrypted in transit and at rest. A
    data processing agreement can be downloaded under Legal.
  reply: |
    Hi Alex,

    Thanks for reaching out. All customer data is hosted in Dublin, within the EU, and it's encrypted both in transit and at rest.

    Your legal team may also want our data processing agreement, which is available to download under Legal.

    Should they have any follow-up questions, we'd be more than happy to answer them.

    Best regards,
  wrong: We passed an independent penetration test with no findings.
- name: Ivy Cole
  ticket: My candle burns down the middle and leaves wax on the sides.
  knowledge: To stop tunnelling, let a candle burn until the whole surface has melted, which takes
    two to three hours. Trim the wick to 5 mm before each use.
  reply: |
    Hi Ivy,

    Thanks for writing in, and sorry your candle isn't burning as it should.

    What you're describing is called tunnelling. To prevent it, let the candle burn until the entire surface has melted, usually two to three hours, and trim the wick to 5 mm before lighting it each time.

    I hope you get many cosy evenings out of it.

    Best wishes,
  wrong: Our wax is made from sustainable soy.
- name: Bruno Sala
  ticket: I was billed for a seat we removed last week.
  knowledge: Removing a seat lowers the next invoice. The current period is not prorated.
  reply: |
    Hi Bruno,

    Thank you for reaching out about your invoice. I can see why that would be confusing.

    When you remove a seat, the reduction applies to your next invoice, as the current period isn't prorated.

    Please let me know if you have any other questions about your billing.

    Best regards,
  wrong: The difference is paid out to your bank account.
- name: Keiko Abe
  ticket: Can I reserve a table for twelve on Friday?
  knowledge: Groups of more than eight book by phone, and choose from the set menu. A deposit of 10
    euros a person is taken.
  reply: |
    Dear Keiko,

    How lovely that you'd like to bring your party to us.

    For groups of more than eight, we take bookings by phone. Your guests would choose from our set menu, and we ask for a deposit of 10 euros per person.

    We hope to have the pleasure of hosting you.

    Kind regards,
  wrong: The private dining room comes with its own bar.
- name: Lars Holt
  ticket: The e-scooter battery only lasts half as long now that it's winter.
  knowledge: Range falls in cold weather. Store and charge the battery indoors, above 10 degrees.
    Range returns when it gets warmer.
  reply: |
    Hi Lars,

    Thanks for getting in touch. A shorter range is annoying when you depend on the scooter every day.

    Cold weather does reduce the range, but it comes back once temperatures rise. In the meantime, store and charge the battery indoors, somewhere above 10 degrees.

    Stay warm out there!

    Best,
  wrong: A heated battery sleeve is sold in our shop.
- name: Tanya Bird
  ticket: how do i turn off auto renew
  knowledge: Turn off automatic renewal under Account > Subscription. You keep access until the end
    of the paid period.
  reply: |
    Hi Tanya,

    Thanks for your message.

    You can switch off auto-renewal by going to Account > Subscription. You'll continue to have access until your paid period ends.

    If there's anything we could have done better, we'd love to hear it.

    Best regards,
  wrong: Your playlists are wiped straight away.
- name: Hassan Noor
  ticket: Photos in my printed book came out dark.
  knowledge: Prints look darker than a backlit screen. If you are unhappy with a book, send photos
    of the pages within 30 days and we reprint it once.
  reply: |
    Dear Hassan,

    I'm sorry the book didn't turn out as you pictured it. These are precious memories, and they should look their best.

    Prints do tend to appear darker than on a backlit screen. If you send us photos of the affected pages within 30 days, we'll reprint the book once.

    Thank you for your understanding.

    Kind regards,
  wrong: Our lab brightens every picture by hand.
- name: Cora West
  ticket: Can I use my gift card and a credit card together?
  knowledge: A gift card can be combined with one other payment method. Enter the gift card first,
    and pay the rest at the last step.
  reply: |
    Hi Cora,

    Yes, you can! Enter your gift card first, then pay the remaining balance with your credit card at the final step.

    Enjoy your shopping, and thanks for choosing us.

    Best,
  wrong: Gift cards never expire.
- name: Mateo Ruiz
  ticket: The video call keeps freezing for my students.
  knowledge: If video freezes, close other tabs and lower the quality under Settings > Video. A wired
    connection is more stable than Wi-Fi.
  reply: |
    Hi Mateo,

    I'm sorry this is interrupting your lessons. Teaching online is demanding enough already.

    Here are a few things to try:

    1. Close any other tabs.
    2. Lower the quality under Settings > Video.
    3. If possible, use a wired connection, which is more stable than Wi-Fi.

    Please keep me posted on whether that helps.

    Best regards,
  wrong: Safari cannot run our calls.
- name: Edith Long
  ticket: I got a text asking for my PIN. Is it from you?
  knowledge: We never ask for a PIN or password by text. Do not open links in such a message. Forward
    it to us and then delete it.
  reply: |
    Dear Edith,

    Thank you for checking. You were right to be cautious.

    We never ask for your PIN or password by text. Please don't open any links in the message. Forward it to us, and then delete it.

    Your vigilance is much appreciated.

    Yours sincerely,
  wrong: The police have arrested the senders.
- name: Piet Smit
  ticket: A screw is missing from the bookshelf kit.
  knowledge: Spare parts are sent within three working days. Tell us the part number from the last
    page of the manual.
  reply: |
    Hi Piet,

    Apologies for that. It's frustrating to get halfway through a build and have to stop.

    Could you tell me the part number? You'll find it on the last page of the manual. Spare parts are sent within three working days.

    Thanks for your patience.

    Best regards,
  wrong: Any hardware store stocks the same screw.
- name: Anya Rao
  ticket: Can I get an extension on my assignment? I've been ill.
  knowledge: Extensions of up to seven days are granted for illness. Apply under My course before
    the deadline, with a doctor's note.
  reply: |
    Dear Anya,

    I'm sorry to hear you've been unwell, and I hope you're on the mend.

    Extensions of up to seven days are available in case of illness. Please apply under My course before the deadline and include a doctor's note.

    Look after yourself.

    Kind regards,
  wrong: Late work loses ten marks.
- name: Greg Moss
  ticket: What's the difference between Basic and Plus?
  knowledge: Basic has 10 GB of storage and email support. Plus has 100 GB, version history and chat
    support.
  reply: |
    Hi Greg,

    Happy to break it down for you.

    - **Basic** gives you 10 GB of storage and support by email.
    - **Plus** gives you 100 GB, along with version history and chat support.

    Let me know if you'd like a hand deciding which one suits you.

    Best,
  wrong: Plus also comes with a custom domain.
- name: Lotte Jans
  ticket: My ring is too loose. Can it be resized?
  knowledge: Rings can be resized by up to two sizes within 60 days. Engraved rings cannot be resized.
  reply: |
    Dear Lotte,

    Thank you for your purchase. We want your ring to fit beautifully.

    We can resize it by up to two sizes within 60 days, provided it hasn't been engraved.

    Do let us know how you would like to proceed.

    Warm regards,
  wrong: Engraved rings can be resized.
- name: Yusuf Kaya
  ticket: Driver cancelled but I still see the charge.
  knowledge: When a ride is cancelled, the hold on your card is released at once. Your bank may show
    it as pending for up to five days.
  reply: |
    Hi Yusuf,

    Sorry your ride fell through, and for the worry over the charge.

    What you're seeing is a hold on your card. It's released as soon as a ride is cancelled, although your bank may continue to show it as pending for up to five days.

    Thanks for riding with us.

    Best,
  wrong: The driver had a flat tyre.
- name: June Hart
  ticket: I'd like to stop getting the paper catalogue.
  knowledge: Untick Catalogue under Account > Preferences. One more may arrive, because they are printed
    six weeks ahead.
  reply: |
    Hello June,

    Thanks for letting us know, and for saving some paper.

    Just untick Catalogue under Account > Preferences. Because they're printed six weeks in advance, you might receive one more before they stop.

    Have a wonderful day.

    Kind regards,
  wrong: We plant a tree for each customer who opts out.
- name: Remy Blanc
  ticket: Domain isn't pointing to my site yet. Changed DNS an hour ago.
  knowledge: DNS changes can take up to 48 hours. Check that the A record matches the address under
    Site > Domains.
  reply: |
    Hi Remy,

    Thanks for the details.

    An hour is still early, as DNS changes can take up to 48 hours to propagate. While you wait, double-check that your A record matches the address shown under Site > Domains.

    If it's still not working after that, write back and we'll troubleshoot together.

    Best regards,
  wrong: Your registrar has locked the domain.
- name: Bella Fox
  ticket: Wrong colour dress arrived and the wedding is next week!
  knowledge: If you receive the wrong item, send us a photo and the order number. Replacements go
    by express delivery.
  reply: |
    Hi Bella,

    Oh no, I'm so sorry! With a wedding coming up, this is the last thing you need.

    Please send us a photo of the dress and your order number. Replacements are sent by express delivery.

    We'll do everything we can to help.

    Warmly,
  wrong: A stylist will phone you with alternatives.
- name: Ken Doyle
  ticket: Can I have my prescription delivered?
  knowledge: Repeat prescriptions can be delivered by post. Choose Home delivery under My medicines.
    Medicines that must be kept cold are collected in person.
  reply: |
    Dear Ken,

    Thank you for your enquiry.

    Yes, repeat prescriptions can be sent to you by post. Simply choose Home delivery under My medicines. The one exception is medicine that must be kept cold, which needs to be collected in person.

    Wishing you good health.

    Kind regards,
  wrong: A nurse brings the first delivery.
- name: Mira Sen
  ticket: My steps aren't syncing from the watch.
  knowledge: If the watch does not sync, turn Bluetooth off and on, and keep the app open for a minute.
    The watch stores seven days of steps.
  reply: |
    Hi Mira,

    Sorry about the syncing trouble. Nobody wants their hard work to go uncounted!

    Please toggle Bluetooth off and on, then leave the app open for a minute. The watch stores seven days of steps, so your recent activity should be safe.

    Keep moving!

    Best,
  wrong: Android 15 has a known bug.
- name: Alan Pike
  ticket: Do you deliver to PO boxes?
  knowledge: We do not deliver to PO boxes, because parcels need a signature. You can choose a pickup
    point at checkout.
  reply: |
    Hi Alan,

    Thanks for asking.

    Unfortunately we can't deliver to PO boxes, since our parcels require a signature. As an alternative, you can select a pickup point at checkout.

    Sorry for any inconvenience this causes.

    Best regards,
  wrong: Military addresses are an exception.
- name: Thea Moe
  ticket: I left my scarf in room 204.
  knowledge: Lost property is kept for 90 days. Describe the item and give the dates of your stay.
    We can post it at your cost.
  reply: |
    Dear Thea,

    Thank you for staying with us, and I'm sorry you've been parted from your scarf.

    We keep lost property for 90 days. If you could describe it and give me the dates of your stay, we can post it to you at your cost.

    With kind regards,
  wrong: Housekeeping found it under the bed.
- name: Saul Berg
  ticket: Can I export my invoices to my accountant?
  knowledge: Invoices can be exported as CSV or PDF under Reports > Export. You can also invite an
    accountant with read-only access.
  reply: |
    Hi Saul,

    Certainly. You have two options here.

    You can export your invoices as CSV or PDF from Reports > Export. Alternatively, invite your accountant with read-only access, which saves sending files back and forth.

    Hope that makes things easier for you both.

    Best,
  wrong: We file your tax return for you.
- name: Anya Petrov
  ticket: Can I swap the flavour in my coffee subscription?
  knowledge: The roast can be changed under Subscription > Coffee until the day before roasting. We roast
    on Mondays.
  reply: |
    Hi Anya,

    Variety is the spice of life! Go to Subscription > Coffee and pick a different roast. We roast on Mondays, so make the switch by the day before.

    Enjoy,
  wrong: I've gone ahead and switched you to the dark roast.
- name: Barry Hughes
  ticket: The boiler you serviced is making a banging noise.
  knowledge: Call-outs within 30 days of a service are not charged. Book one by calling the office.
  reply: |
    Dear Mr Hughes,

    I'm sorry to hear the boiler is playing up. Please call the office to book a call-out. There is no charge if it's within 30 days of the service.

    Kind regards,
  wrong: The noise is harmless, so you can keep using the heating in the meantime.
- name: Carmen Ortiz
  ticket: Can my daughter try one piano lesson first?
  knowledge: New pupils can book a single trial lesson for $25. Regular lessons are sold in blocks of
    ten.
  reply: |
    Hi Carmen,

    She'd be very welcome. A one-off trial lesson is $25, and if she likes it, regular lessons come in blocks of ten.

    I hope she enjoys it!

    Warmly,
  wrong: We take the cost of the trial off her first block.
- name: Dev Sharma
  ticket: How do I rotate a webhook secret?
  knowledge: Choose Roll secret on the endpoint's page. The old secret keeps working for 24 hours.
  reply: |
    Hi Dev,

    Open the endpoint's page and click Roll secret. Your old secret stays valid for 24 hours, which gives you time to deploy the new one.

    Best,
  wrong: Only owners are permitted to do this.
- name: Erin Boyle
  ticket: My glasses are too tight.
  knowledge: Frames are adjusted free in any branch. No appointment is needed.
  reply: |
    Hi Erin,

    That sounds uncomfortable. Pop into any branch and we'll adjust the frames for free. You don't need an appointment.

    Best wishes,
  wrong: You'll need an appointment.
- name: Farid Aziz
  ticket: Can I take the rental car to France?
  knowledge: Cars may be driven in mainland Europe with the Euro Cover extra. Vans may not leave the country.
  reply: |
    Hello Farid,

    Yes, provided you add the Euro Cover extra. With that, you're fine to drive in mainland Europe.

    Have a safe trip.

    Regards,
  wrong: Vans may leave the country too.
- name: Gemma Lowe
  ticket: The candle tunnelled and half the wax is left.
  knowledge: To prevent tunnelling, let the wax melt to the edge on the first burn. Wrapping foil around
    the rim for an hour can even out the surface.
  reply: |
    Hi Gemma,

    Ah, how annoying. You can often rescue it by wrapping foil around the rim for an hour, which evens out the surface. Next time, let the wax melt right to the edge on the first burn.

    Hope that helps!

    Best,
  wrong: A new candle is on its way to you.
- name: Hugo Klein
  ticket: Is there a fee for withdrawing to my bank?
  knowledge: Standard withdrawals are free and take two working days. Instant withdrawals cost 1%.
  reply: |
    Hi Hugo,

    Not for standard withdrawals, which take two working days. If you need the money instantly, there's a 1% fee.

    Thanks,
  wrong: Instant withdrawals are free.
- name: Ida Nilsson
  ticket: Do you have vegan options at the wedding venue?
  knowledge: All menus can be made vegan or gluten-free. Dietary needs must be sent two weeks before the
    event.
  reply: |
    Dear Ida,

    Congratulations to you both! Any of our menus can be made vegan. Just send us your guests' dietary needs two weeks before the big day.

    With best wishes,
  wrong: Our chef can also prepare kosher meals.
- name: Jon Bell
  ticket: I can't hear anything in video calls.
  knowledge: Choose the right speaker under Settings > Audio and press Test. The browser must have permission
    to play sound.
  reply: |
    Hi Jon,

    Let's get that sorted. Under Settings > Audio, check that the right speaker is selected and press Test. It's also worth confirming that your browser has permission to play sound.

    If it's still silent, let me know.

    Cheers,
  wrong: We had an outage this morning that affected audio.
- name: Kim Soo
  ticket: Can I leave my bags after checking out of the hostel?
  knowledge: Guests can use the luggage room until 8 pm on the day they leave. Padlocks are sold at the
    desk.
  reply: |
    Hey Kim,

    Sure! The luggage room is yours until 8 pm on the day you leave. We sell padlocks at the desk if you need one.

    Safe travels,
  wrong: You can use the showers after checking out as well.
- name: Liam Ford
  ticket: Why did my insurance go up?
  knowledge: Premiums are recalculated each year from claims, address and vehicle. The renewal letter
    lists the changes.
  reply: |
    Dear Liam,

    I appreciate that an increase is never welcome. We recalculate premiums every year based on claims, address and vehicle, and your renewal letter sets out what changed.

    Please do get in touch if you'd like to talk it through.

    Yours sincerely,
  wrong: We will match any cheaper quote that you find.
- name: Maya Green
  ticket: How often should I water the fern?
  knowledge: Ferns like soil that stays moist. Water twice a week and mist the leaves. Avoid radiators.
  reply: |
    Hi Maya,

    Twice a week is about right, as ferns like their soil moist. Give the leaves a mist too, and keep it away from radiators.

    Happy growing!

    Best,
  wrong: Feed it with tomato fertiliser every month.
- name: Noah Wright
  ticket: Can I get a copy of my vet records?
  knowledge: Records are emailed to the registered owner within three working days of a written request.
  reply: |
    Hi Noah,

    Certainly. We email records to the registered owner within three working days of a written request.

    Many thanks,
  wrong: They can be collected from reception too.
- name: Olga Marek
  ticket: The zip on my tent broke.
  knowledge: Zips are repaired in our workshop for £15. Send the tent clean and dry.
  reply: |
    Hi Olga,

    Sorry to hear that, especially in camping season. Our workshop can repair the zip for £15. Please make sure the tent is clean and dry before you send it.

    All the best,
  wrong: We cover the postage both ways.
- name: Pete Young
  ticket: Does the plan include phone support?
  knowledge: Phone support is part of the Business plan. Other plans have email support.
  reply: |
    Hi Pete,

    Phone support comes with the Business plan. On the other plans, we're here by email.

    Best,
  wrong: Live chat is open around the clock.
- name: Qi Wang
  ticket: Can I download episodes to watch offline?
  knowledge: Episodes can be downloaded in the mobile app and expire after 30 days. Downloads are not
    available in a browser.
  reply: |
    Hi Qi,

    You can in the mobile app, though not in a browser. Downloads expire after 30 days.

    Enjoy the series!

    Best,
  wrong: Downloads never expire.
- name: Ruth Levy
  ticket: I missed the delivery of my mattress.
  knowledge: After a missed delivery the driver leaves a card. Use the code on it to book a new slot online.
  reply: |
    Dear Ruth,

    Not to worry. The driver should have left a card, and you can use the code on it to book another slot online.

    Sorry for the extra step.

    Kind regards,
  wrong: The driver will try again on the next working day.
- name: Stefan Roth
  ticket: Is the museum wheelchair accessible?
  knowledge: All galleries are step-free and there is a lift to every floor. Wheelchairs can be borrowed
    from the cloakroom.
  reply: |
    Hello Stefan,

    It is. Every gallery is step-free, with a lift to all floors. You're also welcome to borrow a wheelchair from the cloakroom.

    We look forward to your visit.

    Best regards,
  wrong: A companion gets in without a ticket.
- name: Tess Moore
  ticket: I was billed after the trial and didn't mean to subscribe.
  knowledge: A first payment is refunded on request within 14 days. Write to us from the account's email
    address.
  reply: |
    Hi Tess,

    That's an easy thing to miss, and I'm sorry for the surprise. A first payment can be refunded if you ask within 14 days. Could you confirm that you're writing from the account's email address?

    Thanks,
  wrong: Your subscription has been cancelled.
- name: Uma Rao
  ticket: Can I share my ebook with my sister?
  knowledge: Ebooks are tied to one account and cannot be lent. They can be bought as a gift.
  reply: |
    Hi Uma,

    I'm afraid not, as ebooks are tied to a single account and can't be lent. You could buy her a copy as a gift, though.

    Best,
- name: Victor Hahn
  ticket: What do I bring to the driving test?
  knowledge: Bring your provisional licence and arrive ten minutes early. The test lasts 40 minutes.
  reply: |
    Hi Victor,

    All you need is your provisional licence. Aim to arrive ten minutes early.

    Best of luck, you'll do great.

    Regards,
- name: Wendy Cole
  ticket: The paint looks darker than the sample.
  knowledge: Paint looks darker while wet and reaches its true colour after 24 hours. Two coats are needed.
  reply: |
    Hi Wendy,

    I can see why that would be a worry. Paint does look darker while it's wet, and it settles to its true colour after 24 hours. You'll want two coats as well.

    Send us a photo if it still looks off.

    Best,
- name: Xavier Blanc
  ticket: Where do I find my booking reference?
  knowledge: The booking reference is at the top of the confirmation email and under My trips.
  reply: |
    Hello Xavier,

    You'll find it at the top of your confirmation email, or under My trips.

    Do let me know if you can't spot it.

    Kind regards,
- name: Yara Said
  ticket: Can I pay cash at the market stall?
  knowledge: The stall takes cards and cash. It does not take cheques.
  reply: |
    Hi Yara,

    Cash is fine, and we take cards too.

    See you at the market!

    Best,
- name: Zach Hill
  ticket: Your service is a joke. My internet has been slow all week.
  knowledge: Run a speed test with a cable connected to the router. If it is below the plan's minimum,
    we send an engineer.
  reply: |
    Zach,

    A week of slow internet is frustrating, and I'm sorry. Please run a speed test with a cable plugged into the router. If the result falls below your plan's minimum, we'll send an engineer out.

    Regards,
- name: Abby Stone
  ticket: Do you engrave rings?
  knowledge: Rings can be engraved with up to 20 characters. Engraved rings cannot be returned.
  reply: |
    Hi Abby,

    We do, with up to 20 characters. Please be aware that once a ring is engraved, it can't be returned.

    I'd love to hear what you choose.

    Warm regards,
- name: Boris Ilic
  ticket: How do I add a second driver?
  knowledge: Add drivers under Policy > Drivers. Each needs a full licence held for at least one year.
  reply: |
    Hi Boris,

    Head over to Policy > Drivers and add them there. They'll need to have held a full licence for at least one year.

    Thanks for being with us.

    Best,
- name: Cora Dunn
  ticket: Is the pool heated?
  knowledge: The indoor pool is heated to 29 degrees. The outdoor pool is unheated and opens in summer.
  reply: |
    Hi Cora,

    The indoor one is, to a toasty 29 degrees. Our outdoor pool isn't heated.

    Happy swimming,
- name: Dmitri Volk
  ticket: Can I donate monthly instead of once?
  knowledge: Choose Monthly on the donation form. A monthly gift can be stopped at any time by email.
  reply: |
    Dear Dmitri,

    That is incredibly generous, thank you. Simply select Monthly on the donation form. You can stop at any time by emailing us.

    Your support makes a real difference.

    With gratitude,
