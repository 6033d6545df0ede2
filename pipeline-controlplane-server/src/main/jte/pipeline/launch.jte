@import dev.penstock.server.internal.console.PageFrame
@import dev.penstock.server.internal.console.PostedForm
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.page.PipelinePage
@param PageFrame frame
@param PipelinePage page
@param PostedForm form
@param String problem
!{var pipeline = page.pipeline(); var timeline = pipeline.spec().timeline();}
<details class="card" id="launching" open="${!problem.isEmpty()}">
  <summary id="open-launch">Launch a run</summary>
  @if(!problem.isEmpty())
    <div class="body"><p class="callout bad" role="alert">${problem}</p></div>
  @endif
  @if(pipeline.deployment().isEmpty())
    <div class="body">
      <p>Workers run only what is deployed. Start its job yourself, or deploy it to launch it from here:</p>
      <code class="command">pipeline deploy DEFINITION</code>
    </div>
  @else
    <form class="body act" method="post" action="${PageLinks.pipeline(pipeline.name())}/launch">
      <input type="hidden" name="csrf" value="${frame.proof()}">
      <div class="fields">
        <label>Date <input id="launch-date" name="date" type="date" value="${form.field("date")}"></label>
        <span class="dim">or</span>
        <label>From <input id="launch-from" name="from" value="${form.field("from")}" placeholder="YYYY-MM-DD HH:MM"></label>
        <label>To, not included <input id="launch-to" name="to" value="${form.field("to")}" placeholder="YYYY-MM-DD HH:MM"></label>
      </div>
      <p class="dim">${page.writesPartitions() ? "It writes " + timeline + "." : "It writes no partitions, so you may leave these empty. Times are in " + dev.penstock.runtime.internal.time.PartitionTimeline.zoneName(timeline.zone()) + "."}</p>
      <label for="launch-parameters">Parameters <span class="dim">one NAME=VALUE a line, added to those of its schedule</span></label>
      <textarea id="launch-parameters" class="mono" name="parameters" rows="2">${form.field("parameters")}</textarea>
      @if(!page.writesPartitions())
        <label for="launch-key">Key <span class="dim">your own name for this piece of work, so that it runs only once</span></label>
        <input id="launch-key" name="key" value="${form.field("key")}" maxlength="2000">
      @endif
      <label for="launch-reason">Reason to reprocess <span class="dim">only to run again what is done already</span></label>
      <input id="launch-reason" name="reason" value="${form.field("reason")}" maxlength="2000">
      <div>
        <button id="launch" class="primary">Launch</button>
        <span class="dim">${pipeline.pause().isPresent() ? "The run waits until the pipeline is resumed." : pipeline.spec().program().canBeStarted() ? "A worker runs it under the deployed definition." : "Its definition names no program, so it runs when your own code calls runDue."}</span>
      </div>
    </form>
  @endif
</details>
