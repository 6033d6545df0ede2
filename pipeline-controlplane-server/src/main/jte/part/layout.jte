@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param String title
@param gg.jte.Content body
@param String search = ""
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Penstock</title>
  <%-- Without one, browsers ask for /favicon.ico. --%>
  <link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'%3E%3Crect width='24' height='24' rx='6' fill='%230b6483'/%3E%3Cpath d='M5 8h4l6 8h4' fill='none' stroke='white' stroke-width='3'/%3E%3C/svg%3E">
  <style>$unsafe{PageRenderer.STYLE}</style>
  @if(frame.token().isPresent())
    <script src="${PageRenderer.SCRIPT_LINK}" integrity="${PageRenderer.SCRIPT_HASH}" defer></script>
  @endif
</head>
<body class="${frame.token().isPresent() ? "inside" : null}" data-refresh="${frame.activity().seconds()}">
<a class="skip" href="#main">Skip to the content</a>
<header class="top">
  <a class="brand" href="/"><svg viewBox="0 0 24 24" aria-hidden="true"><rect width="24" height="24" rx="6"></rect><path d="M5 8h4l6 8h4"></path></svg>Penstock</a>
  @if(frame.token().isPresent())
    !{var token = frame.token().get();}
    <form class="search" action="/search" role="search">
      <input id="search" type="search" name="q" value="${search}" maxlength="300" placeholder="Search" aria-label="Search for a pipeline, an asset, or the id of a run or backfill" aria-keyshortcuts="/">
    </form>
    <nav aria-label="Sections">
      @for(ConsoleSection section : ConsoleSection.values())
        <a href="${section.path()}" aria-current="${frame.isUnder(section.path()) ? "page" : null}"><svg viewBox="0 0 24 24" aria-hidden="true"><path d="${section.icon()}"></path></svg>${DisplayText.of(section)}</a>
      @endfor
    </nav>
    <form class="who" method="post" action="/sign-out">
      <span><b>${token.name()}</b> <span class="role">${token.role().word()}</span></span>
      <input type="hidden" name="csrf" value="${frame.proof()}">
      <button class="small">Sign out</button>
    </form>
  @endif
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
