@param dev.penstock.runtime.store.AuditEntry entry
${entry.actor()}@if(!entry.isActorVerified()) <small class="dim" title="It named itself, with no token">unverified</small>@endif
