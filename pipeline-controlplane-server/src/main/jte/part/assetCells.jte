@import dev.penstock.server.internal.console.format.PageLinks
@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.runtime.store.AssetState
@param String asset
@param java.util.Map<String, AssetState> states
@param String otherwise = ""
@if(states.containsKey(asset))
  <td class="breaks"><a href="${PageLinks.asset(asset)}">${asset}</a></td>
  <td>@template.part.badge(StatusBadge.of(states.get(asset)))</td>
@else
  <td class="breaks">${asset}</td>
  <td class="dim">${otherwise}</td>
@endif
