@import dev.penstock.server.internal.console.*
@param String label
@param java.util.List<RunPage.Checked> checks
@param boolean severalOutputs
@template.part.table(label = label, leftOut = checks.size() - RunPage.ROWS, head = @`
  <th>Check</th><th>Outcome</th><th class="wide">Severity</th><th>Finding</th>
`, rows = @`
  @for(RunPage.Checked each : Words.first(RunPage.ROWS, checks))
    <tr>
      <td class="name">
        <code>${each.check().id()}</code>
        @if(severalOutputs)
          <div class="dim">${each.output().asset()} ${each.output().partition().map(one -> one.value()).orElse("")}</div>
        @endif
      </td>
      <td>@template.part.badge(Badge.of(each.check()))</td>
      <td class="wide">${Words.of(each.check().severity())}</td>
      <td class="text">${each.check().message()}</td>
    </tr>
  @endfor
`)
