@import dev.penstock.runtime.internal.view.StreamViews
@import dev.penstock.server.internal.console.PageFrame
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.StreamsPage
@param PageFrame frame
@param StreamsPage page
@template.part.layout(frame = frame, title = "Streams", body = @`
  <header class="title"><h1>Streams</h1><p>Pipelines that publish in steps until they are stopped</p></header>
  <section class="card" id="streams">
    @if(page.streams().isEmpty())
      <p class="note">No stream has been launched. A definition with <code>runtime: kafka</code>, or with <code>stream</code> on Spark, is one.</p>
    @else
      @template.part.table(label = "Streams", head = @`
        <th>Stream</th><th>Health</th><th>Lag</th><th class="wide">Watermark</th><th class="wide">Last step</th><th class="wide number">Dead letters</th>
      `, rows = @`
        @for(var stream : page.streams())
          <tr class="middle" data-key="${stream.pipelineId()}">
            <td><a class="strong" href="${PageLinks.pipeline(stream.pipelineId())}">${stream.pipelineId()}</a><div class="dim">${stream.owner()}</div></td>
            <td title="${stream.cause()}">@template.part.badge(StatusBadge.of(stream.health()))</td>
            <td>${DisplayText.capital(StreamViews.lag(stream))}</td>
            <td class="wide tight">${stream.watermark().map(DisplayText::time).orElse("None yet")}</td>
            <td class="wide tight">${stream.headAt().map(at -> DisplayText.relative(at, page.now())).orElse("None yet")}</td>
            <td class="wide number">${DisplayText.number(stream.totals().letters())}</td>
          </tr>
        @endfor
      `)
    @endif
  </section>
`)
