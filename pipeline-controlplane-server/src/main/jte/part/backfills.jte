@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.BackfillPage
@import dev.penstock.runtime.store.Backfill
@param java.util.List<Backfill> backfills
@template.part.table(label = "Backfills", head = @`
  <th>Pipeline and days</th><th>Status</th><th class="wide">Progress</th><th class="wide">Asked by</th><th class="wide">Opened</th>
`, rows = @`
  @for(Backfill backfill : backfills)
    <tr>
      <td><a href="${PageLinks.backfill(backfill.id())}">${backfill.pipelineId()} <span class="unit">${backfill.from().toString()} to ${backfill.to().toString()}</span></a></td>
      <td>@template.part.badge(StatusBadge.of(backfill))</td>
      <td class="wide tight">@template.part.progress(backfill)<small class="dim">${BackfillPage.progress(backfill)}</small></td>
      <td class="wide name">${backfill.requestedBy()}</td>
      <td class="wide tight">${DisplayText.time(backfill.openedAt())}</td>
    </tr>
  @endfor
`)
