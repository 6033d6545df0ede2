/**
 * Deploys and undeploys pipelines. Start with {@code JdbcDeployments}; {@code DeployedPipelines}
 * has the rules that span pipelines.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.deployment;

import org.jspecify.annotations.NullMarked;
