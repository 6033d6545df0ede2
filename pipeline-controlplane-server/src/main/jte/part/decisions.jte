@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.runtime.store.*
@import dev.penstock.server.internal.console.*
@param java.util.List<PolicyDecision> decisions
@param int version
<section class="card" id="policy">
  <header><h2>Policy</h2><span class="dim">${version == 0 ? "The defaults" : "Version " + version}</span></header>
  @if(decisions.isEmpty())
    <p class="note">No rule applied.</p>
  @else
    @template.part.table(label = "Policy decisions", head = @`<th>Rule</th><th>Outcome</th><th>Finding</th>`, rows = @`
      @for(PolicyDecision decision : decisions)
        <tr>
          <td><code class="tight">${decision.rule()}</code></td>
          <td>@template.part.badge(StatusBadge.of(decision.outcome()))</td>
          <td class="text">${decision.message()}@if(decision.approvalId().isPresent()) <a href="${PageLinks.approval(decision.approvalId().get())}">See the approval</a>@endif</td>
        </tr>
      @endfor
    `)
  @endif
</section>
