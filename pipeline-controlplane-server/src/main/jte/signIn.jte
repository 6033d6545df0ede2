@import dev.penstock.server.internal.console.*
@param PageFrame frame
@param String action
@param java.util.Optional<String> problem
@template.part.layout(frame = frame, title = "Sign in", body = @`
  <section class="card narrow">
    <form class="body act" method="post" action="${action}">
      <h1>Sign in</h1>
      @if(problem.isPresent())
        <p class="callout bad" role="alert">${problem.get()}</p>
      @endif
      <input type="hidden" name="csrf" value="${frame.proof()}">
      <label for="token">Token</label>
      <input id="token" name="token" type="password" autocomplete="current-password" placeholder="pst_…" required autofocus>
      <button id="sign-in" class="primary">Sign in</button>
    </form>
    <div class="body aside">
      <p>No token yet? An admin, or anyone who can reach the store itself, makes one:</p>
      <code class="command">pipeline tokens create NAME --role approver</code>
    </div>
  </section>
`)
