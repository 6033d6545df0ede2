@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param Frame frame
@param Approval page
@template.part.layout(frame = frame, title = Words.title(page), body = @`
  <header class="title">
    <h1>${Words.title(page)}</h1>
    <p>
      Approval <code>${page.id()}</code>
      @if(page.kind() != Approval.Kind.DEPLOY)
        · <a href="${Links.subject(page)}">See the ${page.kind() == Approval.Kind.BACKFILL ? "backfill" : "run"}</a>
      @endif
    </p>
  </header>
  @template.part.approval(frame, page)
`)
