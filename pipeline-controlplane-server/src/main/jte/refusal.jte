@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param dev.penstock.server.internal.web.HttpRefusal refusal
@param String back
@template.part.layout(frame = frame, title = refusal.problem().title(), body = @`
  <section class="card narrow">
    <div class="body act">
      <h1>${refusal.problem().title()}</h1>
      <p class="callout bad" role="alert">${refusal.getMessage()}</p>
      <div>
        @if(!back.startsWith(frame.path()))
          <a class="button primary" href="${back}">Back to the page</a>
        @endif
        <a class="button" href="/">What needs attention</a>
      </div>
    </div>
  </section>
`)
