@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param String title
@param gg.jte.Content body
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Penstock</title>
  <%-- Without one, browsers ask for /favicon.ico. --%>
  <link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'%3E%3Crect width='24' height='24' rx='6' fill='%230b6483'/%3E%3Cpath d='M5 8h4l6 8h4' fill='none' stroke='white' stroke-width='3'/%3E%3C/svg%3E">
  <style>$unsafe{PageRenderer.STYLE}</style>
</head>
<body>
<a class="skip" href="#main">Skip to the content</a>
<header class="top">
  <div class="bar">
    <a class="brand" href="/"><svg viewBox="0 0 24 24" aria-hidden="true"><rect width="24" height="24" rx="6"></rect><path d="M5 8h4l6 8h4"></path></svg>Penstock</a>
    @if(frame.token().isPresent())
      !{var token = frame.token().get();}
      <nav aria-label="Sections">
        <a href="/" aria-current="${frame.path().equals("/") ? "page" : null}">Attention</a>
        @for(String section : java.util.List.of("runs", "assets", "backfills", "approvals", "audit"))
          <a href="/${section}" aria-current="${frame.isUnder("/" + section) ? "page" : null}">${DisplayText.capital(section)}</a>
        @endfor
      </nav>
      <form class="who" method="post" action="/sign-out">
        <span><b>${token.name()}</b> <span class="role">${token.role().word()}</span></span>
        <input type="hidden" name="csrf" value="${frame.proof()}">
        <button class="small">Sign out</button>
      </form>
    @endif
  </div>
</header>
<main id="main">
${body}
</main>
@if(frame.token().isPresent())
  <footer>
    Times are in UTC, and the days and hours that a run covers in its pipeline's zone.
    @if(!frame.token().get().scope().isWholeStore())
      Your token is limited to the pipelines ${frame.token().get().scope().toString()}.
    @endif
  </footer>
@endif
</body>
</html>
