@import dev.penstock.server.internal.console.page.PagedList
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param PagedList<Backfill> page
@template.part.layout(frame = frame, title = "Backfills", body = @`
  <header class="title"><h1>Backfills</h1><p>The newest first</p></header>
  <section class="card">
    @if(page.items().isEmpty())
      <p class="note">There are no backfills. <code>pipeline backfill DEFINITION --from DAY --to DAY</code> opens one.</p>
    @else
      @template.part.backfills(page.items())
    @endif
    @template.part.pager(listing = page)
  </section>
`)
