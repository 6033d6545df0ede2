@import dev.penstock.server.internal.console.format.StatusBadge
@import dev.penstock.server.internal.console.query.PipelineCatalog
@param PipelineCatalog.PipelineOverview pipeline
@if(pipeline.deployment().isEmpty())
  <span class="badge idle">Not deployed</span>
@endif
@if(pipeline.pause().isPresent())
  @template.part.badge(StatusBadge.PAUSED)
@endif
