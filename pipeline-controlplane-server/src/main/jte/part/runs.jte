@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.PagedList
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param PagedList<RunRecord> runs
@template.part.table(label = "Runs", head = @`
  <th>Pipeline and interval</th><th>Outcome</th><th class="wide">Reason</th><th class="wide">Opened</th>
  <th class="wide number">Attempts</th><th class="wide number">Took</th><th class="wide">Id</th>
`, rows = @`
  @for(RunRecord run : runs.items())
    <tr data-key="${run.runId()}">
      <td><a href="${PageLinks.run(run.runId())}">${run.context().pipelineId()} <span class="unit">${DisplayText.covers(run.context())}</span></a></td>
      <td>@template.part.badge(StatusBadge.of(run))</td>
      <td class="wide">${DisplayText.of(run.context().reason())}</td>
      <td class="wide tight">${DisplayText.time(run.openedAt())}</td>
      <td class="wide number">${run.attempts().size()}</td>
      <td class="wide number">${DisplayText.took(run)}</td>
      <td class="wide"><code class="dim tight" title="${run.runId()}">${DisplayText.brief(run.runId())}</code></td>
    </tr>
  @endfor
`)
@template.part.pager(listing = runs)
