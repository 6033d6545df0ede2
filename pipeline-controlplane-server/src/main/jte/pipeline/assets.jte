@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.page.PipelinePage
@param PipelinePage page
!{var spec = page.pipeline().spec();}
<section class="card" id="assets">
  <header>
    <h2>Inputs and outputs</h2>
    @if(!spec.outputs().isEmpty())
      <a href="${PageLinks.graph("asset", spec.outputs().get(0).declaredAsset())}">Open in the graph</a>
    @endif
  </header>
  @if(spec.inputs().isEmpty() && spec.outputs().isEmpty())
    <p class="note">It declares none.</p>
  @else
    @template.part.table(label = "Inputs and outputs", head = @`<th>Role</th><th>Asset</th><th>State</th>`, rows = @`
      @for(var input : spec.inputs())
        <tr><td class="dim">Reads</td>@template.part.assetCells(input.asset(), page.states(), input.external().isPresent() ? "External" : "Unknown")</tr>
      @endfor
      @for(var output : spec.outputs())
        <tr><td class="dim">Writes</td>@template.part.assetCells(output.asset(), page.states(), "Unknown")</tr>
      @endfor
    `)
  @endif
</section>
