# A ledger line loads only if its account is known. It is never booked against a placeholder.
name: ledger

sources:
  accounts: {}
  postings: {}

dimensions:
  account:
    key: {account: string}
    attributes: {title: string}
    sources:
      accounts: [title]

facts:
  postings:
    source: postings
    key: {voucher: string, line: int}
    columns:
      amount: "decimal(14,2)"
    references:
      account: {by: [account], on_missing: reject, carry: [title]}
