@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.ApprovalsPage
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param ApprovalsPage page
@template.part.layout(frame = frame, title = "Approvals", body = @`
  <header class="title">
    <h1>Approvals</h1>
    @if(page.pending())
      <p>Those that wait, the newest first. <a href="/approvals">Show all</a></p>
    @else
      <p>The newest first. <a href="/approvals?pending=true">Show only those that wait</a></p>
    @endif
  </header>
  <section class="card">
    @if(page.approvals().items().isEmpty())
      <p class="note">${page.pending() ? "None waits." : "None has been asked for."}</p>
    @else
      @template.part.table(label = "Approvals", head = @`
        <th>Request</th><th>State</th><th class="wide">Asked by</th><th class="wide">Asked</th><th class="wide">Decision</th>
      `, rows = @`
        @for(Approval approval : page.approvals().items())
          <tr>
            <td><a href="${approval.state() == Approval.State.PENDING ? PageLinks.subject(approval) : PageLinks.approval(approval.id())}">${DisplayText.title(approval)}</a><div class="dim">${DisplayText.gist(approval)}</div></td>
            <td>@template.part.badge(StatusBadge.of(approval))</td>
            <td class="wide name">${approval.requestedBy()}</td>
            <td class="wide tight">${DisplayText.time(approval.requestedAt())}</td>
            <td class="wide text">${approval.decidedBy().map(actor -> actor + ": " + approval.reason().orElse("")).orElse("")}</td>
          </tr>
        @endfor
      `)
    @endif
    @template.part.pager(listing = page.approvals())
  </section>
`)
