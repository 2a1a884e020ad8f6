# Model-written wording. The notation is explained in common.yaml.
# Terms by path: a man, a woman, and in Chinese the same two when reached through a woman.
terms:
  U: father; mother | 父亲; 母亲
  D: son; daughter | 儿子; 女儿
  S: brother; sister | 兄弟; 姐妹
  M: husband; wife | 丈夫; 妻子
  UU: grandfather; grandmother | 祖父; 祖母; 外祖父; 外祖母
  DD: grandson; granddaughter | 孙子; 孙女; 外孙; 外孙女
  US: uncle; aunt | 叔伯; 姑姑; 舅舅; 姨妈
  SD: nephew; niece | 侄子; 侄女; 外甥; 外甥女
  USD: cousin; cousin | 堂兄弟; 堂姐妹; 表兄弟; 表姐妹
  MU: father-in-law; mother-in-law | 公公; 婆婆; 岳父; 岳母
  DM: son-in-law; daughter-in-law | 女婿; 儿媳
  SM: brother-in-law; sister-in-law | 姐夫或妹夫; 嫂子或弟媳
  MS: brother-in-law; sister-in-law | 夫家兄弟; 夫家姐妹; 妻子的兄弟; 妻子的姐妹
assumption: In this family, parents are married to each other and nobody has remarried. | 这个家族中，孩子的父母都是夫妻，且无人再婚。
is:
  - $a is the $term of $b. | $a是$b的$term。
  - $a is $b's $term. | $a是$b的$term。
of: "'s  | 的"
how: How is $a related to $b? | $a是$b的什么人？
who: Who is the $term of $b? | 谁是$b的$term？
photograph: Pointing to a photograph of $a, $b says, "That is my $links." Each step leads to a new person, never back to $b. | $b指着$a的照片说：“这是我的$links。”其中每一步都指向另一个人，且都不是$b本人。
sign: P $sign Q means that P is the $term of Q. | P $sign Q 表示P是Q的$term。
formula: Each sign links its two neighbours in $formula. | 已知 $formula，每个符号连接其左右两人。
trace: $a is $b's $links, so the relation is $term. | $a是$b的$links，即$term。
