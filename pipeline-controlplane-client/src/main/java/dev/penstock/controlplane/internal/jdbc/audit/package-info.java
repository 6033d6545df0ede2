@NullMarked
package dev.penstock.controlplane.internal.jdbc.audit;

import org.jspecify.annotations.NullMarked;
