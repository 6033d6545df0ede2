@import dev.penstock.server.internal.console.figure.LineageFigure
@import dev.penstock.server.internal.console.figure.NearbyLineage
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@param String asset
@param NearbyLineage graph
!{LineageFigure figure = LineageFigure.of(graph.members(), graph.edges());}
<section class="card" id="lineage">
  <header>
    <h2>Lineage</h2>
    @if(graph.leftOut() > 0)
      <span class="dim">${DisplayText.number(graph.leftOut())} more left out: too far, too many, or not yours to see</span>
    @endif
    @if(!dev.penstock.runtime.internal.spec.BackfillIsolation.isIsolated(asset))
      <a href="${PageLinks.graph("asset", asset)}">Open in the graph</a>
    @endif
  </header>
  @if(graph.edges().isEmpty())
    <p class="note">Nothing that can be shown here leads to it, or is made from it.</p>
  @else
    @template.part.figure(figure, "lineage", "Lineage", asset, true)
    @template.part.edges(graph.edges(), figure.undrawn())
  @endif
</section>
