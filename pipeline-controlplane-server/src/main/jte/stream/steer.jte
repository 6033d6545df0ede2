@import dev.penstock.server.internal.console.PageFrame
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.page.PipelinePage
@import dev.penstock.server.internal.console.page.StreamSection
@param PageFrame frame
@param PipelinePage page
@param String problem
!{var pipeline = page.pipeline();}
@if(!problem.isEmpty() || pipeline.deployment().isPresent() && page.stream().map(StreamSection::canStart).orElse(true))
  <details class="card" id="launching" open="${!problem.isEmpty()}">
    <summary id="open-launch">Start this stream</summary>
    <form class="body act" method="post" action="${PageLinks.pipeline(pipeline.name())}/launch">
      @if(!problem.isEmpty())
        <p class="callout bad" role="alert">${problem}</p>
      @endif
      <input type="hidden" name="csrf" value="${frame.proof()}">
      <div>
        <button id="launch" class="primary">Start</button>
        <span class="dim">A worker runs it under the deployed definition, from its last committed step.</span>
      </div>
    </form>
  </details>
@endif
@if(page.stream().filter(StreamSection::canStop).isPresent())
  <details class="card" id="stopping">
    <summary id="open-stop">Stop this stream</summary>
    <form class="body act" method="post" action="${PageLinks.pipeline(pipeline.name())}/stop">
      @template.part.reason(frame, "stop", "Reason to stop it")
      <div>
        <button id="stop" class="danger">Stop</button>
        <span class="dim">It ends after its current step. If a supervisor would launch it again, pause it first.</span>
      </div>
    </form>
  </details>
@endif
