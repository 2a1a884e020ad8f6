# Model-written wording and world knowledge. The notation is explained in common.yaml.
series: "Look at this series: $terms | 观察数列：$terms"
which_number:
  - Which number belongs in place of the question mark? | 问号处应填哪个数？
  - Which number completes the pattern? | 哪个数符合这一规律？
adds: Each term is $step more than the one before. | 每一项比前一项大$step。
multiplies: Each term is $factor times the one before. | 每一项是前一项的$factor倍。
grows: The gaps start at $step and grow by $other. | 相邻两项的差从$step开始，每次增加$other。
alternates: The series adds $rise and takes away $other in turn. | 数列交替地加$rise、减$other。
interleaves: Two series take turns. One rises by $step and the other falls by $other. | 两个数列交错排列，一个每次加$step，另一个每次减$other。
sums: Each term is the sum of the two before. | 每一项是前两项之和。
multiplies_and_adds: Each term is $factor times the one before, plus $step. | 每一项是前一项的$factor倍再加$step。
gaps_multiply: Each gap is -$factor times the gap before. | 每个差是前一个差的-$factor倍。
letter_series: "In this series, A comes again after Z: $terms | 观察字母序列（Z之后回到A）：$terms"
which_letters: What comes next? | 下一项是什么？
letter_steps: Position by position, the letters move by $steps | 各位置上的字母依次移动 $steps

which_order:
  - Which is the natural order, from first to last? | 按先后顺序排列，哪一项最合理？
  - In what order do these usually come? | 这些环节通常的先后顺序是什么？
natural_order: "Each stage comes before the next: $order. | 各环节依次发生：$order。"
processes:
  - seed; sprout; bud; flower; fruit | 播种; 发芽; 现蕾; 开花; 结果
  - baby; toddler; teenager; adult; pensioner | 婴儿; 幼儿; 少年; 中年; 老年
  - dawn; morning; noon; evening; midnight | 黎明; 上午; 正午; 傍晚; 午夜
  - crime; arrest; trial; verdict; prison | 作案; 被捕; 受审; 宣判; 服刑
  - vacancy; application; interview; job offer; first wage | 招聘; 投简历; 面试; 录用; 领工资
  - wheat; flour; dough; loaf; toast | 小麦; 面粉; 面团; 面包; 烤面包片
  - cotton; yarn; cloth; shirt; rag | 棉花; 纱线; 布匹; 衬衫; 破布
  - idea; draft; editing; printing; sale | 构思; 写稿; 编辑; 印刷; 销售
  - illness; examination; diagnosis; treatment; recovery | 生病; 检查; 确诊; 治疗; 康复
  - booking; check-in; boarding; take-off; landing | 订票; 值机; 登机; 起飞; 降落
  - design; foundation; walls; roof; moving in | 设计; 打地基; 砌墙; 封顶; 入住
  - order; packing; dispatch; delivery; unpacking | 下单; 打包; 发货; 签收; 拆箱

line_up:
  - $names give talks, one after another. | $names依次作报告。
  - $names finish a race, with no ties. | $names参加赛跑，名次没有并列。
  - $names stand in a queue. | $names排成一队。
before: $a comes before $b. | $a排在$b之前。
just_before: $a comes directly before $b. | $a紧排在$b前面。
not_at: $a is not $place. | $a不排$place。
one_between: Exactly one person comes between $a and $b. | $a和$b之间恰好隔一人。
places: first; second; third; fourth; fifth | 第一; 第二; 第三; 第四; 第五
who_at: Who is $place? | 谁排$place？
only_order: The only order that fits is $order. | 唯一符合条件的顺序是 $order。
