# Model-written wording. The notation is explained in common.yaml.
question:
  - Going only by the passage, is this statement true? $claim | 仅根据上文，下面的说法是否正确？$claim
  - If the passage is true, what can be said of this statement? $claim | 如果上文为真，应如何判断下面的说法？$claim
verdicts:
  "true": True | 正确
  "false": False | 错误
  open: Cannot be determined | 无法确定
reasons:
  "true": In every case that the passage allows, $claim. | 在上文允许的每一种情况下，“$claim”都成立。
  "false": The passage allows no case in which $claim. | 在上文允许的任何情况下，“$claim”都不成立。
  open: The passage allows a case in which $claim, and also one in which this fails. | 上文既允许“$claim”成立，也允许它不成立。
scales:
  - $a is taller than $b; $a is shorter than $b | $a比$b高; $a比$b矮
  - $a is older than $b; $a is younger than $b | $a比$b年长; $a比$b年轻
  - $a scored more than $b; $a scored less than $b | $a的得分比$b高; $a的得分比$b低
  - $a arrived before $b; $a arrived after $b | $a比$b到得早; $a比$b到得晚
  - $a earns more than $b; $a earns less than $b | $a的收入比$b多; $a的收入比$b少
