@import dev.penstock.server.internal.console.PageFrame
@import dev.penstock.server.internal.console.figure.FigureNode
@import dev.penstock.server.internal.console.figure.LineageFigure
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.GraphPage
@import dev.penstock.server.internal.console.query.WholeAssetGraph
@import dev.penstock.runtime.internal.text.SafeText
@param PageFrame frame
@param GraphPage page
@template.part.layout(frame = frame, title = "Asset graph", body = @`
  <header class="title"><h1>Asset graph</h1><p>What is made from what, from left to right, with the state of each asset's latest partition</p></header>
  <section class="card">
    <form class="filters" action="/graph">
      <label>Name contains <input name="name" value="${page.filter().name()}" placeholder="Any"></label>
      <label>Owner
        <select name="owner">
          <option value="">Any</option>
          @for(String owner : page.owners())
            <option value="${owner}" selected="${owner.equals(page.filter().owner())}">${owner}</option>
          @endfor
        </select>
      </label>
      <label>Lineage of <input name="asset" value="${page.filter().asset()}" placeholder="An asset's whole name"></label>
      <button>Filter</button>
      @if(!page.filter().isEmpty())
        <a href="/graph">Show all</a>
      @endif
    </form>
  </section>
  @if(page.cutShort())
    <p class="callout warn">There are more than ${DisplayText.number(WholeAssetGraph.MAX_ASSETS)} assets, and the graph has only the first of them by name. Each asset's own page still shows its lineage.</p>
  @endif
  @if(page.ownerMap().isPresent())
    <section class="card" id="owners">
      <header><h2>By owner</h2><span class="dim">The graph is too large for one page. Choose an owner, or filter it.</span></header>
      @template.part.figure(page.ownerMap().get(), "owners", "Owners")
    </section>
  @endif
  <section class="card" id="graph">
    <header>
      <h2>${page.drawn().items().size() < page.matching() ? page.drawn().items().size() + " of " : ""}${SafeText.count(page.matching(), "asset")}</h2>
      @for(var state : page.tally().entrySet())
        @template.part.badge(new StatusBadge(StatusBadge.of(state.getKey()).tone(), state.getValue() + " " + DisplayText.of(state.getKey()).toLowerCase(java.util.Locale.ROOT)))
      @endfor
      @if(page.matching() > 0 && (!page.filter().isEmpty() || page.drawn().items().size() < page.matching()))
        <span class="dim">“+2” in a box counts its neighbours that are not on this page</span>
      @endif
    </header>
    @if(page.matching() == 0)
      <p class="note">${page.filter().isEmpty() ? "There are no assets yet. A pipeline's outputs appear here once it is run or deployed." : "No asset passes these filters."}</p>
    @endif
    @for(int part = 0; part < page.parts().size(); part++)
      @template.part.figure(page.parts().get(part), Integer.toString(part), "Part " + (part + 1) + " of the graph", page.filter().asset())
    @endfor
    @if(!page.loose().isEmpty())
      <ul class="loose" aria-label="Assets that no edge on this page joins">
        @for(FigureNode node : page.loose())
          <li class="${node.style()}" title="${node.name()}">
            @if(node.link().isPresent())<a href="${node.link().get()}">${node.label()}</a>@else<b>${node.label()}</b>@endif
            <small>${node.note()}</small>
          </li>
        @endfor
      </ul>
    @endif
    @if(!page.edges().isEmpty())
      @template.part.edges(page.edges(), page.parts().stream().mapToLong(LineageFigure::undrawn).sum())
    @endif
    @template.part.pager(listing = page.drawn())
  </section>
`)
