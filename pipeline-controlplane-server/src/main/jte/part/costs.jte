@import dev.penstock.server.internal.console.figure.RowCountChart
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.UsageText
@import dev.penstock.server.internal.console.page.CostPage
@import dev.penstock.server.internal.console.page.RunPage
@import dev.penstock.runtime.internal.view.CostViews
@param String kind
@param java.util.List<CostPage.CostLine> lines
!{boolean priced = lines.get(0).used().cost().isPresent();}
<section class="card" id="by-${kind}">
  <header><h2>By ${kind}</h2></header>
  @template.part.table(label = "By " + kind, leftOut = lines.size() - RunPage.ROWS, head = @`
    <th>${DisplayText.capital(kind)}</th><th class="number">${priced ? "Cost" : "Time"}</th><th>Share</th><th class="wide number">Runs</th>
    @if(priced)<th class="wide number">Time</th>@endif
    <th class="wide number">CPU</th><th class="wide number">Written</th><th class="wide number">Rows</th>
  `, rows = @`
    @for(CostPage.CostLine line : DisplayText.first(RunPage.ROWS, lines))
      !{var usage = line.used().usage();}
      <tr>
        <td class="breaks"><a href="${line.link()}">${line.name()}</a></td>
        <td class="number strong" title="${usage.measured().figures().isEmpty() ? null : CostViews.figures(usage.measured())}">${UsageText.headline(line.used())}</td>
        <td><svg class="share" aria-hidden="true"><rect width="${RowCountChart.percent(line.share())}" height="100%" rx="2"></rect></svg></td>
        <td class="wide number">${DisplayText.number(usage.runs())}</td>
        @if(priced)<td class="wide number">${CostViews.time(usage.millis())}</td>@endif
        <td class="wide number">${CostViews.time(usage.measured().cpuMillis())}</td>
        <td class="wide number">${CostViews.bytes(usage.measured().bytes())}</td>
        <td class="wide number">${DisplayText.number(usage.measured().rows())}</td>
      </tr>
    @endfor
  `)
</section>
