@import dev.penstock.runtime.internal.model.stream.LogPosition
@import dev.penstock.runtime.internal.view.StreamViews
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.RunPage
@import dev.penstock.server.internal.console.page.StreamSection
@param StreamSection section
!{var partitions = StreamViews.partitions(section.status());}
<section class="card" id="steps">
  <header><h2>Recent steps</h2><span class="dim">Routine ones are merged</span></header>
  @if(section.steps().isEmpty())
    <p class="note">It has made no step.</p>
  @else
    @template.part.table(label = "Recent steps", head = @`
      <th>Steps</th><th>Outcome</th><th class="wide">Ended</th><th class="wide number">Records</th><th class="number">Rows</th><th class="wide number">Dead letters</th>
    `, rows = @`
      @for(var step : section.steps())
        <tr data-key="${step.version().asset()} ${step.steps().firstStep()}">
          <td class="tight">${StreamViews.numbers(step.steps())}</td>
          <td>@template.part.badge(new StatusBadge(StatusBadge.of(step.version().publication()).tone(), DisplayText.capital(StreamViews.outcome(step))))@if(section.status().outputs().size() > 1)<div class="dim">${step.version().asset()}</div>@endif</td>
          <td class="wide tight">${DisplayText.time(step.endedAt())}</td>
          <td class="wide number">${DisplayText.number(step.steps().read())}</td>
          <td class="number">${DisplayText.number(step.version().recordCount().orElse(0L))}</td>
          <td class="wide number">${DisplayText.number(step.steps().letters())}</td>
        </tr>
      @endfor
    `)
  @endif
</section>
!{var log = LogPosition.in(section.status().position());}
@if(log.isPresent())
  <section class="card" id="offsets">
    <header><h2>Position in the log</h2></header>
    <p class="note">${log.get().describe()}</p>
  </section>
@elseif(!partitions.isEmpty())
  <section class="card" id="offsets">
    <header><h2>Offsets</h2></header>
    @template.part.table(label = "Offsets by partition", leftOut = partitions.size() - RunPage.ROWS, head = @`
      <th>Topic</th><th class="number">Partition</th><th class="number">Committed</th><th class="wide number">End</th><th class="number">Lag</th>
    `, rows = @`
      @for(var each : DisplayText.first(RunPage.ROWS, partitions))
        <tr data-key="${each.topic()} ${each.partition()}">
          <td class="breaks">${each.topic()}</td>
          <td class="number">${each.partition()}</td>
          <td class="number">${each.offset().map(DisplayText::number).orElse("None yet")}</td>
          <td class="wide number">${each.end().map(DisplayText::number).orElse("Unknown")}</td>
          <td class="number">${each.lag().map(DisplayText::number).orElse("Unknown")}</td>
        </tr>
      @endfor
    `)
  </section>
@endif
