@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.RunPage
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param RunPage page
<section class="card" id="attempts">
  <header><h2>Attempts</h2></header>
  @if(page.run().attempts().isEmpty())
    <p class="note">No worker has claimed it.</p>
  @else
    @template.part.table(label = "Attempts", head = @`
      <th>No.</th><th>Outcome</th><th>Worker</th><th class="wide">Started</th><th class="number">Took</th>
    `, rows = @`
      @for(Attempt attempt : page.run().attempts())
        <tr>
          <td>${attempt.number()}</td>
          <td>@template.part.badge(StatusBadge.of(attempt.outcome()))</td>
          <td class="text">
            ${attempt.worker()}
            @if(attempt.gitSha().isPresent())
              <div class="dim">Commit <code>${attempt.gitSha().get()}</code></div>
            @endif
            @if(attempt.imageDigest().isPresent())
              <div class="dim">Image <code>${attempt.imageDigest().get()}</code></div>
            @endif
            @if(attempt.failure().isPresent())
              <div class="dim">${DisplayText.of(attempt.failure().get().failureClass())}: ${attempt.failure().get().message()}</div>
            @endif
          </td>
          <td class="wide tight">${DisplayText.time(attempt.startedAt())}</td>
          <td class="number">${attempt.endedAt().map(end -> DisplayText.between(attempt.startedAt(), end)).orElse("")}</td>
        </tr>
      @endfor
    `)
  @endif
</section>
@if(!page.effects().isEmpty())
  <section class="card" id="effects">
    <header><h2>Effects</h2></header>
    @template.part.table(label = "Effects", leftOut = page.effects().size() - RunPage.ROWS, head = @`
      <th>Effect</th><th>State</th><th>Started</th>
    `, rows = @`
      @for(Effect effect : DisplayText.first(RunPage.ROWS, page.effects()))
        <tr>
          <td class="text">${effect.name()}</td>
          <td>@template.part.badge(StatusBadge.of(effect.state()))</td>
          <td class="tight">${DisplayText.time(effect.startedAt())}</td>
        </tr>
      @endfor
    `)
  </section>
@endif
