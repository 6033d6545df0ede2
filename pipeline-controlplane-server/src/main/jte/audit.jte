@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.page.AuditPage
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param AuditPage page
@template.part.layout(frame = frame, title = "Audit log", body = @`
  <header class="title"><h1>Audit log</h1><p>Every change and refusal, the newest first</p></header>
  <section class="card">
    <form class="filters" action="/audit">
      <label>Actor <input name="actor" value="${page.actor()}" placeholder="Any"></label>
      <label>Action <input name="action" value="${page.action()}" placeholder="Such as refused"></label>
      <label>Subject <input name="subject" value="${page.subject()}" placeholder="An id or a name"></label>
      <button>Filter</button>
    </form>
    @if(page.entries().items().isEmpty())
      <p class="note">No entry was found.</p>
    @else
      @template.part.table(label = "Audit log", head = @`
        <th>Time</th><th>Actor</th><th>Action</th><th>Subject</th><th>Detail</th>
      `, rows = @`
        @for(AuditEntry entry : page.entries().items())
          <tr>
            <td class="tight">${DisplayText.time(entry.at())}</td>
            <td class="name">@template.part.actor(entry)</td>
            <td><code class="tight">${entry.action()}</code></td>
            <td class="tight"><a href="${PageLinks.subject(entry)}" title="${entry.subject()}">${entry.subject().length() < 32 ? entry.subject() : DisplayText.brief(entry.subject())}</a></td>
            <td class="text">${entry.detail()}</td>
          </tr>
        @endfor
      `)
    @endif
    @template.part.pager(listing = page.entries())
  </section>
`)
