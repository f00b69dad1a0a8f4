"""Controls, the chart and the sections that pages share."""
