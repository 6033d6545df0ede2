@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.ScheduleText
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.query.PipelineCatalog
@import dev.penstock.server.internal.console.query.RunOutline
@param java.util.List<PipelineCatalog.PipelineOverview> pipelines
@param java.time.Instant now
@template.part.table(label = "Pipelines", head = @`
  <th>Pipeline</th><th>Latest run</th><th class="wide">Recent runs</th><th class="wide">Schedule</th><th class="wide">Next run</th>
`, rows = @`
  @for(var pipeline : pipelines)
    <tr class="middle" data-key="${pipeline.name()}">
      <td>
        <a class="strong" href="${PageLinks.pipeline(pipeline.name())}">${pipeline.name()}</a>
        @template.pipeline.badges(pipeline)
        <div class="dim">${pipeline.spec().owner()}</div>
      </td>
      <td>
        @if(pipeline.latestRun().isPresent())
          <a href="${PageLinks.run(pipeline.latestRun().get().runId())}">@template.part.badge(pipeline.latestRun().get().badge())</a>
          <div class="dim tight" title="${DisplayText.time(pipeline.latestRun().get().openedAt())}">${DisplayText.relative(pipeline.latestRun().get().openedAt(), now)}</div>
        @else
          <span class="dim">None</span>
        @endif
      </td>
      <td class="wide">
        <div class="strip">
          @for(RunOutline run : pipeline.runs())
            <a class="${run.badge().tone().style()}" data-key="${run.runId()}" href="${PageLinks.run(run.runId())}" tabindex="-1" title="${run.label(pipeline.spec().timeline().zone())}" aria-label="${run.label(pipeline.spec().timeline().zone())}">${run.badge().tone() == StatusBadge.BadgeTone.GOOD ? "" : run.badge().tone().sign()}</a>
          @endfor
        </div>
      </td>
      <td class="wide">${pipeline.deployment().isPresent() || pipeline.spec().isStream() ? ScheduleText.of(pipeline.spec()) : "When it is launched"}</td>
      <td class="wide tight" title="${pipeline.nextFiring().map(DisplayText::time).orElse(null)}">${pipeline.pause().isPresent() ? "On resume" : pipeline.nextFiring().map(at -> (at.isAfter(now) ? "" : "Due ") + DisplayText.relative(at, now)).orElse("")}</td>
    </tr>
  @endfor
`)
