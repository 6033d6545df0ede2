@param dev.penstock.server.internal.console.page.OperatorAdvice advice
@for(String line : advice.why())
  <p class="why">${line}</p>
@endfor
<p class="next">${advice.next()}</p>
@if(!advice.command().isEmpty())
  <code class="command">${advice.command()}</code>
@endif
