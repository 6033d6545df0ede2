@import dev.penstock.server.internal.console.figure.LineageFigure
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.page.RunPage
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param LineageFigure figure
<section class="card" id="lineage">
  <header>
    <h2>Lineage</h2>
    @if(figure.graph().leftOut() > 0)
      <span class="dim">${DisplayText.number(figure.graph().leftOut())} more left out: too far, too many, or not yours to see</span>
    @endif
  </header>
  @if(figure.graph().edges().isEmpty())
    <p class="note">Nothing that can be shown here leads to it, or is made from it.</p>
  @else
    <div class="scroll graph" role="region" aria-label="Lineage, from upstream on the left to downstream" tabindex="0">
      <svg width="${figure.width()}" height="${figure.height()}">
        <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse"><polygon points="0,0 8,4 0,8"></polygon></marker>
        @for(LineageFigure.EdgePath line : figure.lines())
          <path d="${line.path()}" marker-end="${line.arrives() ? "url(#arrow)" : null}"></path>
        @endfor
        @for(LineageFigure.NodeBox box : figure.boxes())
          !{gg.jte.Content shape = @`
            <title>${box.member().name()}</title>
            <rect class="frame" width="${box.width()}" height="${LineageFigure.BOX_HEIGHT}" rx="8"></rect>
            <rect class="stripe" x="8" y="10" width="4" height="${LineageFigure.BOX_HEIGHT - 20}" rx="2"></rect>
            <svg width="${box.width() - 6}" height="${LineageFigure.BOX_HEIGHT}">
              <text class="label" x="20" y="24">${box.name()}</text>
              <text x="20" y="42">${box.note()}</text>
            </svg>
          `;}
          <g class="${box.style()} ${figure.isSubject(box) ? "subject" : ""}" transform="translate(${box.x()} ${box.y()})">
            @if(box.member().state().isPresent() && !figure.isSubject(box))
              <a href="${PageLinks.asset(box.member().name())}">${shape}</a>
            @else
              ${shape}
            @endif
          </g>
        @endfor
      </svg>
    </div>
    <details>
      <summary>As a list${figure.undrawn() > 0 ? ", with " + figure.undrawn() + " that lead back and are not drawn" : ""}</summary>
      @template.part.table(label = "Lineage as a list", leftOut = figure.graph().edges().size() - RunPage.ROWS, head = @`<th>From</th><th>Through</th><th>To</th>`, rows = @`
        @for(AssetGraph.Edge edge : DisplayText.first(RunPage.ROWS, figure.graph().edges()))
          <tr><td class="text">${edge.from()}</td><td class="text">${edge.producer()}</td><td class="text">${edge.to()}</td></tr>
        @endfor
      `)
    </details>
  @endif
</section>
