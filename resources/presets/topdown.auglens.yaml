# Top-down pose as mmpose 1.x trains HRNet on COCO: each sample is one person.
auglens: 1
seed: 42
input: {color: bgr, labels: [boxes, keypoints]}
stages:
  - type: mmpose.LoadImage
  - type: mmpose.GetBBoxCenterScale
  - {type: mmpose.RandomFlip, args: {direction: horizontal}}
  - type: mmpose.RandomHalfBody
  - type: mmpose.RandomBBoxTransform
  - {type: mmpose.TopdownAffine, args: {input_size: [192, 256]}}
  - type: mmpose.GenerateTarget
    args:
      encoder: {type: MSRAHeatmap, input_size: [192, 256], heatmap_size: [48, 64], sigma: 2}
  - type: mmpose.PackPoseInputs
  - type: mmpose.DataPreprocessor
    args: {mean: [123.675, 116.28, 103.53], std: [58.395, 57.12, 57.375], bgr_to_rgb: true}
