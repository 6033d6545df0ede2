@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.page.AuditPage
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param AuditPage.AuditExcerpt trail
<section class="card" id="trail">
  <header>
    <h2>Audit trail</h2>
    @if(trail.hasMore())
      <a href="${PageLinks.auditOf(trail.subject())}">Earlier entries</a>
    @endif
  </header>
  @template.part.table(label = "Audit trail", head = @`<th>Time</th><th>Actor</th><th>Action</th><th>Detail</th>`, rows = @`
    @for(AuditEntry entry : trail.entries())
      <tr>
        <td class="tight">${DisplayText.time(entry.at())}</td>
        <td class="name">@template.part.actor(entry)</td>
        <td><code class="tight">${entry.action()}</code></td>
        <td class="text">${entry.detail()}</td>
      </tr>
    @endfor
  `)
</section>
