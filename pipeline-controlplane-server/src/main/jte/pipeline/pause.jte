@import dev.penstock.server.internal.console.PageFrame
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.query.PipelineCatalog
@param PageFrame frame
@param PipelineCatalog.PipelineOverview pipeline
@if(pipeline.pause().isEmpty())
  <details class="card" id="pausing">
    <summary id="open-pause">Pause this pipeline</summary>
    <form class="body act" method="post" action="${PageLinks.pipeline(pipeline.name())}/pause">
      @template.part.reason(frame, "pause", "Reason to pause it")
      <div>
        <button id="pause" class="danger">Pause</button>
        <span class="dim">No attempt starts until somebody resumes it. Those that are running go on.</span>
      </div>
    </form>
  </details>
@else
  <details class="card" id="resuming" open>
    <summary>Resume this pipeline</summary>
    <form class="body act" method="post" action="${PageLinks.pipeline(pipeline.name())}/resume">
      <input type="hidden" name="csrf" value="${frame.proof()}">
      <label for="resume-reason">Reason to resume it <span class="dim">optional</span></label>
      <input id="resume-reason" name="reason" maxlength="2000">
      <div>
        <button id="resume" class="primary">Resume</button>
        @if(pipeline.nextFiring().isPresent())
          <button id="resume-skipping" name="missed" value="skip">Resume, and skip what it missed</button>
          <span class="dim">Unless you skip them, ${pipeline.spec().schedule().catchUp() ? "all of the firings that it missed run, oldest first" : "the latest of the firings that it missed runs"}.</span>
        @endif
      </div>
    </form>
  </details>
@endif
