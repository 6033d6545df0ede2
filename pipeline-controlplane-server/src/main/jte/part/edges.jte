@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.runtime.store.AssetGraph
@param java.util.List<AssetGraph.Edge> edges
@param long undrawn
<details>
  <summary>As a list${undrawn > 0 ? ", with " + undrawn + " that lead back and are not drawn" : ""}</summary>
  @template.part.table(label = "The graph as a list", leftOut = edges.size() - 1_000, head = @`<th>From</th><th>Through</th><th>To</th>`, rows = @`
    @for(AssetGraph.Edge edge : DisplayText.first(1_000, edges))
      <tr><td class="text">${edge.from()}</td><td class="text">${edge.producer()}</td><td class="text">${edge.to()}</td></tr>
    @endfor
  `)
</details>
