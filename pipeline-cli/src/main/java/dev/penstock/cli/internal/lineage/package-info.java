/** {@code LineageCommand} prints and delivers OpenLineage events. */
@NullMarked
package dev.penstock.cli.internal.lineage;

import org.jspecify.annotations.NullMarked;
