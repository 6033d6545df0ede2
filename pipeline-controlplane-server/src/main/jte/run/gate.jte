@import dev.penstock.server.internal.console.format.DisplayText
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.page.RunPage
@import dev.penstock.server.internal.console.*
@param RunPage page
!{var failed = page.checks(false); var passed = page.checks(true);}
<section class="card" id="gate">
  <header>
    <h2>Gate</h2>
    @template.part.badge(StatusBadge.of(page.run().quality()))
    @if(failed.size() + passed.size() > 0)
      <span class="dim">${DisplayText.number(passed.size())} of ${DisplayText.number(failed.size() + passed.size())} checks passed</span>
    @endif
  </header>
  @if(failed.isEmpty() && passed.isEmpty())
    <p class="note">There was no contract, and the job emitted no result.</p>
  @endif
  @if(!failed.isEmpty())
    @template.run.checks("Checks that did not pass", failed, page.run().outputs().size() > 1)
  @endif
  @if(!passed.isEmpty())
    <details>
      <summary>Checks that passed</summary>
      @template.run.checks("Checks that passed", passed, page.run().outputs().size() > 1)
    </details>
  @endif
</section>
