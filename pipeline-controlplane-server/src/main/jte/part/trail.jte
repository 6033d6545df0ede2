@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param AuditPage.Trail trail
<section class="card">
  <header>
    <h2>Audit trail</h2>
    @if(trail.hasMore())
      <a href="${Links.auditOf(trail.subject())}">Earlier entries</a>
    @endif
  </header>
  @template.part.table(label = "Audit trail", head = @`<th>Time</th><th>Actor</th><th>Action</th><th>Detail</th>`, rows = @`
    @for(AuditEntry entry : trail.entries())
      <tr>
        <td class="tight">${Words.time(entry.at())}</td>
        <td class="name">@template.part.actor(entry)</td>
        <td><code class="tight">${entry.action()}</code></td>
        <td class="text">${entry.detail()}</td>
      </tr>
    @endfor
  `)
</section>
