slug: support-reply
name: Support reply
description: Holds a drafted reply for review, then saves it as a draft in the mailbox.
agent: support
allowSend: false # With true, `Y` sends a reply from the console. `a` still makes a draft.
trigger:
  type: manual

inputSchema:
  type: object
  required: [requester_email, ticket_subject, body]
  properties:
    requester_email: { type: string }
    ticket_subject: { type: string }
    body: { type: string }

steps:
  - name: review
    type: approve
    prompt: Review the drafted support reply before sending.

  - name: send
    type: action
    action: gmail.send
    input:
      to: '{{input.requester_email}}'
      subject: '{{input.ticket_subject}}'
      body: '{{steps.review.output.body}}'
      draft: true
