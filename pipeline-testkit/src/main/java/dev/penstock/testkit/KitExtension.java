package dev.penstock.testkit;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each test a kit, and closes it afterwards. It uses only what JUnit 5 and 6 have in common.
 */
final class KitExtension implements ParameterResolver, AfterEachCallback {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(KitExtension.class);

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == PipelineKit.class;
  }

  @Override
  public PipelineKit resolveParameter(ParameterContext parameter, ExtensionContext context) {
    if (context.getTestMethod().isEmpty()) {
      throw new ParameterResolutionException(
          "Cannot inject a PipelineKit here: each test has its own. Take it in a test method, or in a @BeforeEach method.");
    }
    PipelineKit kit = context.getStore(NAMESPACE).get(context.getUniqueId(), PipelineKit.class);
    if (kit == null) {
      kit = PipelineKit.open();
      context.getStore(NAMESPACE).put(context.getUniqueId(), kit);
    }
    return kit;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    PipelineKit kit = context.getStore(NAMESPACE).remove(context.getUniqueId(), PipelineKit.class);
    if (kit != null) {
      kit.close(context.getExecutionException().isEmpty());
    }
  }
}
