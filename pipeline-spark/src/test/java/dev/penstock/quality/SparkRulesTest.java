package dev.penstock.quality;

import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(SparkCarrier.class)
class SparkRulesTest extends EngineContract {
  @Parameter SparkCarrier engine;

  @Override
  RowCarrier engine() {
    return engine;
  }
}
