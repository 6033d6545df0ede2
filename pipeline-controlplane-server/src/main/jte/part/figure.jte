@import dev.penstock.server.internal.console.figure.LineageFigure
@param LineageFigure figure
@param String id
@param String label
@param String subject = ""
@param boolean onItsPage = false
<div class="scroll graph" role="region" aria-label="${label}, from upstream on the left to downstream" tabindex="0">
  <svg width="${figure.width()}" height="${figure.height()}">
    <marker id="arrow-${id}" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse"><polygon points="0,0 8,4 0,8"></polygon></marker>
    @for(LineageFigure.EdgePath line : figure.lines())
      <path d="${line.path()}" marker-end="${line.arrives() ? "url(#arrow-" + id + ")" : null}"></path>
    @endfor
    @for(LineageFigure.NodeBox box : figure.boxes())
      !{gg.jte.Content shape = @`
        <title>${box.node().name()}</title>
        <rect class="frame" width="${box.width()}" height="${LineageFigure.BOX_HEIGHT}" rx="8"></rect>
        <rect class="stripe" x="8" y="10" width="4" height="${LineageFigure.BOX_HEIGHT - 20}" rx="2"></rect>
        <svg width="${box.width() - 6}" height="${LineageFigure.BOX_HEIGHT}">
          <text class="label" x="20" y="24">${box.node().label()}</text>
          <text x="20" y="42">${box.node().note()}</text>
        </svg>
      `;}
      <g class="${box.node().style()} ${box.node().name().equals(subject) ? "subject" : ""}" transform="translate(${box.x()} ${box.y()})">
        @if(box.node().link().isPresent() && !(onItsPage && box.node().name().equals(subject)))
          <a href="${box.node().link().get()}">${shape}</a>
        @else
          ${shape}
        @endif
      </g>
    @endfor
  </svg>
</div>
