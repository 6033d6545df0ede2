@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.RunPage
@import dev.penstock.runtime.InputAsset
@import dev.penstock.runtime.internal.model.context.DefaultRunContext
@import dev.penstock.runtime.internal.model.asset.PinnedInput
@import dev.penstock.runtime.spi.sink.AssetSlot
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param RunRecord run
@param boolean ofStream
@if(ofStream)
  <p class="callout idle">This is a run of a stream. <a href="${PageLinks.pipeline(run.context().pipelineId())}#steps">The stream's page</a> has its steps and offsets.</p>
@elseif(!run.outputs().isEmpty())
  <section class="card" id="outputs">
    <header><h2>Outputs</h2></header>
    @template.part.table(label = "Outputs", leftOut = run.outputs().size() - RunPage.ROWS, head = @`
      <th>Asset</th><th>Partition</th><th>Publication</th><th class="number">Rows</th><th class="wide">Where</th>
    `, rows = @`
      @for(Materialization output : DisplayText.first(RunPage.ROWS, run.outputs()))
        <tr>
          <td class="name"><a href="${PageLinks.partition(output.asset(), output.partition())}">${output.asset()}</a></td>
          <td class="tight">${DisplayText.partition(output.partition())}</td>
          <td>@template.part.badge(StatusBadge.of(output))</td>
          <td class="number">${output.recordCount().map(DisplayText::number).orElse("")}</td>
          <td class="wide text"><code class="dim">${output.storageRef()}</code>${output.isDeleted() ? " (deleted)" : ""}${output.isFenced() ? "" : " (unfenced)"}</td>
        </tr>
      @endfor
    `)
  </section>
@endif
!{var inputs = run.context().inputAssets();}
!{var deleted = ((DefaultRunContext) run.context()).pins().stream().filter(PinnedInput::deleted).map(PinnedInput::slot).toList();}
@if(!inputs.isEmpty() && !ofStream)
  <section class="card" id="inputs">
    <header><h2>Pinned inputs</h2></header>
    @template.part.table(label = "Pinned inputs", leftOut = inputs.size() - RunPage.ROWS, head = @`
      <th>Asset</th><th>Partition</th><th>Version</th>
    `, rows = @`
      @for(InputAsset input : DisplayText.first(RunPage.ROWS, inputs))
        <tr>
          @if(input.version().isPresent())
            <td class="name"><a href="${PageLinks.partition(input.asset(), input.partition())}">${input.asset()}</a></td>
            <td class="tight">${DisplayText.partition(input.partition())}</td>
            <td class="text"><code class="dim">${input.version().get()}</code>${deleted.contains(AssetSlot.of(input)) ? " (deleted)" : ""}</td>
          @else
            <td class="name">${input.asset()}</td>
            <td></td>
            <td class="text">External, and not pinned: <code>${input.storageRef()}</code></td>
          @endif
        </tr>
      @endfor
    `)
  </section>
@endif
