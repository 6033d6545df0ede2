@import dev.penstock.server.internal.console.PageFrame
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.page.PagedList
@import dev.penstock.server.internal.console.page.SearchPage
@import dev.penstock.server.internal.console.query.NameSearch
@import dev.penstock.runtime.internal.text.SafeText
@param PageFrame frame
@param SearchPage page
@template.part.layout(frame = frame, title = "Search", search = page.text(), body = @`
  <header class="title">
    <h1>Search</h1>
    <p>${page.text().isEmpty() ? "Type a part of a name, or paste an id" : (page.hasMore() ? "The first " : "") + SafeText.count(page.count(), "result") + " for “" + page.text() + "”"}</p>
  </header>
  @if(page.count() == 0)
    <section class="card">
      <p class="note">A search finds pipelines and assets by any part of their name, and runs and backfills by their id. The latest ${DisplayText.number(NameSearch.RECENT)} of each are also found by the end of their id, as lists show it.</p>
    </section>
  @endif
  @if(!page.pipelines().isEmpty())
    <section class="card" id="pipelines">
      <header><h2>Pipelines</h2>@if(page.hasMore())<a href="${PageLinks.with("/pipelines", java.util.Map.of("name", page.text()))}">All that match</a>@endif</header>
      @template.pipeline.list(page.pipelines(), page.now())
    </section>
  @endif
  @if(!page.assets().isEmpty())
    <section class="card" id="assets">
      <header><h2>Assets</h2><a href="${PageLinks.graph("name", page.text())}">All that match, in the graph</a></header>
      @template.part.table(label = "Assets", head = @`<th>Asset</th><th>State</th>`, rows = @`
        @for(String asset : page.assets().keySet())
          <tr>@template.part.assetCells(asset, page.assets())</tr>
        @endfor
      `)
    </section>
  @endif
  @if(!page.runs().isEmpty())
    <section class="card" id="runs">
      <header><h2>Runs</h2></header>
      @template.part.runs(PagedList.whole(page.runs()))
    </section>
  @endif
  @if(!page.backfills().isEmpty())
    <section class="card" id="backfills">
      <header><h2>Backfills</h2></header>
      @template.part.backfills(page.backfills())
    </section>
  @endif
`)
