@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.RunPage
@import dev.penstock.server.internal.console.*
@param String label
@param java.util.List<RunPage.CheckRow> checks
@param boolean severalOutputs
@template.part.table(label = label, leftOut = checks.size() - RunPage.ROWS, head = @`
  <th>Check</th><th>Outcome</th><th class="wide">Severity</th><th>Finding</th>
`, rows = @`
  @for(RunPage.CheckRow each : DisplayText.first(RunPage.ROWS, checks))
    <tr>
      <td class="name">
        <code>${each.check().id()}</code>
        @if(severalOutputs)
          <div class="dim">${each.output().asset()} ${each.output().partition().map(one -> one.value()).orElse("")}</div>
        @endif
      </td>
      <td>@template.part.badge(StatusBadge.of(each.check()))</td>
      <td class="wide">${DisplayText.of(each.check().severity())}</td>
      <td class="text">${each.check().message()}</td>
    </tr>
  @endfor
`)
