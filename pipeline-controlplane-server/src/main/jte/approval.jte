@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param Approval page
@template.part.layout(frame = frame, title = DisplayText.title(page), body = @`
  <header class="title">
    <h1>${DisplayText.title(page)}</h1>
    <p>
      Approval <code>${page.id()}</code>
      @if(page.kind() != Approval.Kind.DEPLOY)
        · <a href="${PageLinks.subject(page)}">See the ${page.kind() == Approval.Kind.BACKFILL ? "backfill" : "run"}</a>
      @endif
    </p>
  </header>
  @template.part.approval(frame, page)
`)
