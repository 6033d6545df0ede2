@import java.util.List
@import dev.penstock.runtime.internal.explanation.StreamEvidence
@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.page.RunPage
@param List<StreamEvidence> streams
@for(StreamEvidence read : streams)
  <section class="card">
    <header><h2>Steps behind ${read.asset()}</h2></header>
    @if(read.pin().isPresent())
      !{var pin = read.pin().get();}
      <p>
        The run pinned ${pin.interval().map(events -> "the events in " + events).orElse("all rows")} at step ${pin.step()}${pin.watermark().map(time -> ", with the watermark at " + time).orElse("")}.
        @if(pin.topicId().isPresent())
          They are within the offsets <code>${pin.describeRanges()}</code>.
        @endif
        @if(read.lateAt().isPresent())
          <strong>A late row has been confirmed since.</strong>
        @endif
      </p>
    @endif
    @if(!read.stretches().isEmpty())
      @template.part.table(label = "Steps behind " + read.asset(), leftOut = read.stretches().size() - RunPage.ROWS, head = @`
        <th>Stream's run</th><th>Steps</th><th class="number">Rows</th><th class="wide">Input offsets</th><th>Approval</th>
      `, rows = @`
        @for(var stretch : DisplayText.first(RunPage.ROWS, read.stretches()))
          <tr>
            <td class="name"><a href="${PageLinks.run(stretch.run().runId())}">${stretch.run().pipelineId()}</a></td>
            <td class="tight">${stretch.numbers()}</td>
            <td class="number">${DisplayText.number(stretch.rows())}</td>
            <td class="wide text"><code class="dim">${stretch.steps().from().describe()}</code> to <code class="dim">${stretch.steps().to().describe()}</code></td>
            <td class="text">
              @if(stretch.approval().isPresent())
                !{var approval = stretch.approval().get();}
                <a href="${PageLinks.approval(approval.id())}">${approval.waivedChecks().isEmpty() ? "Reset" : "Waived"}</a> by ${approval.decidedBy().orElse("nobody")}
              @endif
            </td>
          </tr>
        @endfor
      `)
    @endif
  </section>
@endfor
