@param String label
@param gg.jte.Content head
@param gg.jte.Content rows
@param int leftOut = 0
<div class="scroll" role="region" aria-label="${label}" tabindex="0">
  <table>
    <thead><tr>${head}</tr></thead>
    <tbody>${rows}</tbody>
  </table>
</div>
@if(leftOut > 0)
  <p class="note">And more, which the command and the API list.</p>
@endif
